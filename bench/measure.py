"""What the benchmarks share. A benchmark's `run()` starts in an empty folder, and yields rows."""
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
GLYPHCC = BUILD / "bin/glyphcc"
NVCC = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").resolve()
TOOLKIT = NVCC.parent.parent
NVRTC = next(path for folder in ("lib64", "lib") for path in sorted((TOOLKIT / folder).glob("libnvrtc.so*")))
INCLUDE = next(path for path in (TOOLKIT / "targets/x86_64-linux/include", TOOLKIT / "include")
               if path.is_dir())
CLANG_FLAGS = ["-xcuda", "--cuda-gpu-arch=sm_75", f"--cuda-path={TOOLKIT}", "--no-cuda-version-check",
               "-nocudalib", f"-isystem{INCLUDE}/cccl", "-Xclang", "-target-sdk-version=12.9"]

SMALL = """extern "C" __global__ void θstep(float* θ, const float* ω, float Δt, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  θ[i] += Δt * sinf(ω[i]);
}
"""
HEAVY = "#include <cuda_fp16.h>\n#include <cuda/std/type_traits>\n" + SMALL


def twin(source: str) -> str:
    """The same source with ASCII names."""
    named = source.translate({ord("θ"): "theta", ord("ω"): "omega", ord("Δ"): "d"})
    return "".join(c if c.isascii() else f"u{ord(c):X}" for c in named)


@dataclass
class Row:
    """One line of the table. `target` is the highest ratio that passes."""
    work: str
    ours: float
    peer_name: str
    peer: float
    target: float | None = None
    unit: str = "ms"

    @property
    def missed(self) -> bool:
        return self.target is not None and self.ours > self.target * self.peer

    def __str__(self) -> str:
        verdict = "" if self.target is None else f"{self.target:g}×" + (" **missed**" if self.missed else "")
        return (f"| {self.work} | {self.ours:,.1f} {self.unit} "
                f"| {self.peer_name}: {self.peer:,.1f} {self.unit} "
                f"| {self.ours / self.peer:.2f}× | {verdict} |")


def command(*words: object, status: int = 0) -> Callable[[], None]:
    """Something that runs this command, which must end with `status`."""
    def call() -> None:
        done = subprocess.run(list(map(str, words)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        if done.returncode != status:
            raise RuntimeError(f"{words} ended with {done.returncode}: {done.stderr[:2000]!r}")
    return call


def in_turns(*works: Callable[[], object], rounds: int = 21,
             before: Callable[[], object] = lambda: None) -> list[float]:
    """The median milliseconds of each work, after one round to warm up. `before` is not timed."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds + 1):
        for work, samples in zip(works, times):
            before()
            start = time.perf_counter()
            work()
            samples.append((time.perf_counter() - start) * 1000)
    return [statistics.median(samples[1:]) for samples in times]


def own_peak_megabytes(*words: object) -> float:
    """The peak resident memory of a command without its children, which gdb reads as it exits."""
    gdb = ["gdb", "-batch", "-ex", "catch syscall exit_group", "-ex", "run", "-ex", "info proc status"]
    said = subprocess.check_output([*gdb, "--args", *map(str, words)], text=True)
    return int(said.split("VmHWM:")[1].split()[0]) / 1024


def peak_megabytes(*words: object) -> float:
    """The peak resident memory of a command and of the children that it waits for."""
    command("/usr/bin/time", "-f%M", "-opeak", *words)()
    return int(Path("peak").read_text()) / 1024
