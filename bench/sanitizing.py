"""`sanitize` on a large tree of clean headers, and on one large file that is dense with Unicode."""
import shutil
from collections.abc import Iterator
from pathlib import Path

from measure import GLYPHCC, INCLUDE, Row, command, in_turns, peak_megabytes


def dense(size: int) -> str:
    """About `size` bytes of functions, each with a name of its own."""
    one = ("// 密度と圧力を計算する\n__device__ float 密度{0}(float ρ, float θmax, float Δt) {{\n"
           '  const char* 単位 = "µm/s²"; float ∇W = ρ * θmax + Δt; return ∇W * ρ - 単位[0] * θmax;\n}}\n')
    return "".join(one.format(number) for number in range(size // len(one.format(99999).encode())))


def run() -> Iterator[Row]:
    tree = INCLUDE / "cccl"
    ours, peer = in_turns(command(GLYPHCC, "sanitize", tree, "-o", "out"), command("cp", "-r", tree, "out"),
                          rounds=11, before=lambda: shutil.rmtree("out", ignore_errors=True))
    yield Row("`sanitize` on the toolkit's `cccl` tree", ours, "`cp -r`", peer, 2)

    megabytes = Path("dense.cu").write_bytes(dense(20 << 20).encode()) / (1 << 20)
    sanitize = [GLYPHCC, "sanitize", "dense.cu", "-o", "/dev/null"]
    clang = ["clang-22", "-E", "-w", "-xc++", "dense.cu", "-o", "/dev/null"]
    ours, peer = in_turns(command(*sanitize), command(*clang), rounds=7)
    yield Row("`sanitize` on 20 MB dense with Unicode", ours, "`clang -E`", peer, 1)
    peak = peak_megabytes(*sanitize)
    yield Row("peak memory of that", peak, "6 × input + 60 MB", 6 * megabytes + 60, 1, "MB")
