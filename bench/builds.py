"""Builds behind `wrap`: the physics example beside its ASCII twin, and a plain command."""
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from measure import GLYPHCC, NVCC, ROOT, SMALL, Row, command, in_turns, twin


def write_ascii_twin(example: Path, folder: Path) -> None:
    shutil.copytree(example, folder)
    for path in folder.iterdir():
        text = re.sub(r"[^\x00-\x7f]", lambda match: f"u{ord(match[0]):x}", path.read_text())
        path.write_text(re.sub(r"^ *(include|glyphcc_wrap)\(.*\n", "", text, flags=re.MULTILINE))


def run() -> Iterator[Row]:
    write_ascii_twin(ROOT / "examples/sph", Path("twin"))
    builds = []
    for source, build in [(ROOT / "examples/sph", "ours"), (Path("twin"), "theirs")]:
        command("cmake", "-GNinja", "-S", source, "-B", build, "-DCMAKE_BUILD_TYPE=Release",
                f"-DCMAKE_CUDA_COMPILER={NVCC}", f"-DGLYPHCC_EXECUTABLE={GLYPHCC}")()
        builds.append(command("cmake", "--build", build, "--clean-first", "-j1"))
    ours, peer = in_turns(*builds, rounds=9)
    yield Row("clean build of examples/sph behind `wrap`", ours, "its ASCII twin, unwrapped", peer, 1.05)

    # With --dryrun nvcc compiles nothing, so its own noise does not hide what `wrap` adds.
    Path("plain.cu").write_text("#include <cuda_fp16.h>\n#include <vector>\n" + twin(SMALL))
    Path("plain.cpp").write_text("int main() {}\n")
    for words in [[str(NVCC), "--dryrun", "-c", "plain.cu"], ["g++", "-c", "plain.cpp"]]:
        name = Path(words[0]).name
        wrapped, bare = in_turns(command(GLYPHCC, "wrap", *words), command(*words), rounds=51)
        yield Row(f"`wrap`'s extra time, plain {name} command", wrapped - bare, "the limit", 20, 1)
