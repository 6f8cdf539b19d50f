"""Whole processes: a cold compile beside a bare NVRTC program, and a cache hit beside ccache's."""
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from measure import BUILD, GLYPHCC, HEAVY, INCLUDE, NVCC, NVRTC, SMALL, Row
from measure import command, in_turns, own_peak_megabytes, twin


def empty_cache() -> None:
    shutil.rmtree(os.environ["GLYPHCC_CACHE_DIR"], ignore_errors=True)


def run() -> Iterator[Row]:
    ours = [GLYPHCC, "compile", "k.cu", "-arch=sm_75", "-o", "k.cubin"]
    bare = [BUILD / "bench/bare_nvrtc", NVRTC, "twin.cu", "twin.cubin", "-arch=sm_75"]
    for name, source in ("small", SMALL), ("heavy", HEAVY):
        includes = [f"-I{INCLUDE}", f"-I{INCLUDE}/cccl"] if source is HEAVY else []
        Path("k.cu").write_text(source)
        Path("twin.cu").write_text(twin(source))
        cold, peer = in_turns(command(*ours), command(*bare, *includes), before=empty_cache)
        yield Row(f"cold `compile`, {name}", cold, "bare NVRTC", peer, 1.1)
    Path("right.cu").write_text(SMALL)
    for what, old, new in ("a misspelt name", "Δt *", "τ *"), ("no `;`", "return;", "return"):
        Path("wrong.cu").write_text(SMALL.replace(old, new))
        failing, peer = in_turns(command(GLYPHCC, "compile", "wrong.cu", status=1),
                                 command(GLYPHCC, "compile", "right.cu"), before=empty_cache)
        yield Row(f"failing `compile`, small, {what}", failing, "the mended file", peer, 2)
    empty_cache()
    peak = own_peak_megabytes(*ours)
    yield Row("peak memory of `compile`, less its worker", peak, "the limit", 100, 1, "MB")

    os.environ["CCACHE_DIR"] = str(Path("ccache").resolve())
    hit, peer = in_turns(command(*ours), command("ccache", NVCC, "-arch=sm_75", "-c", "twin.cu"), rounds=51)
    del os.environ["CCACHE_DIR"]
    yield Row("cache hit, heavy", hit, "ccache's hit on nvcc", peer, 1)
