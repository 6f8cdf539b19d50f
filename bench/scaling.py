"""Ten times the job, beside glyphcc's own time at the usual size.

NVRTC's own time grows faster than the number of declarations, so it runs only where its errors are needed.
"""
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import GLYPHCC, Row, command, in_turns


def lines(count: int) -> str:
    return "__device__ float φ(float α);\n" + "__device__ float φ(float α); // 角度\n" * count


def names(count: int) -> str:
    return "".join(f"constexpr float ρ{number} = {number};\n" for number in range(count))


def headers(count: int) -> str:
    for number in range(count):
        Path(f"h{number}.h").write_text(f"#pragma once\nconstexpr float γ{number} = {number};\n")
    return "".join(f'#include "h{number}.h"\n' for number in range(count))


def hazards(count: int) -> str:
    return "".join(f"constexpr float a{number} = 1 − {number};\n" for number in range(count))


def errors(count: int) -> str:
    return "".join(f"__device__ float φ{number}(float τ_m) {{ return τ_n; }}\n" for number in range(count))


def run() -> Iterator[Row]:
    jobs: list[tuple[str, Callable[[int], str], int, int]] = [
        ("lines", lines, 20_000, 0), ("names", names, 20_000, 0), ("headers", headers, 200, 0),
        ("Unicode errors", hazards, 1000, 1), ("compiler errors", errors, 10, 1)]
    for what, make, usual, status in jobs:
        Path("usual.cu").write_text(make(usual))
        Path("large.cu").write_text(make(10 * usual))
        check = [GLYPHCC, "check", "--no-cache", "--backend=" + ("nvrtc" if make is errors else "none")]
        large, peer = in_turns(*(command(*check, name, status=status) for name in ("large.cu", "usual.cu")),
                               rounds=7)
        yield Row(f"`check`, {10 * usual:,} {what}", large, f"{usual:,}", peer, 11)
