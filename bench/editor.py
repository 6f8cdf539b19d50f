"""The language server: time to a diagnostic beside clangd's, and memory over 1,000 quick edits."""
import itertools
import shutil
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from lsp_client import Client
from measure import GLYPHCC, HEAVY, INCLUDE, SMALL, TOOLKIT, Row, twin

CLANGD = shutil.which("clangd-22") or "clangd"
CLANGD_FLAGS = ["-xcuda", "--cuda-gpu-arch=sm_75", f"--cuda-path={TOOLKIT}", "--no-cuda-version-check",
                "-nocudalib", f"-isystem{INCLUDE}/cccl"]


class Session:
    """One server, with a kernel in which `Δt` is misspelt in a new way at each edit."""

    def __init__(self, ours: bool, source: str):
        root = Path("glyphcc" if ours else "clangd").resolve()
        root.mkdir(exist_ok=True)
        if not ours:
            (root / "compile_flags.txt").write_text("\n".join(CLANGD_FLAGS))
        self.name = "Δtime" if ours else "dtime"
        self.typos = (self.name + letter for letter in itertools.cycle("abcdefghijklmnopqrstuvwxyz"))
        self.used = next(self.typos)
        source = source.replace("Δt,", "Δtime,").replace("Δt *", "Δtimea *")
        self.source = source if ours else twin(source)
        (root / "k.cu").write_text(self.source)
        self.client = Client([GLYPHCC, "lsp"] if ours else [CLANGD, "--log=error"], root)

    def open(self) -> None:
        self.client.initialize({"textDocument": {"publishDiagnostics": {"versionSupport": True}}})
        self.client.open("k.cu", self.source)

    def type(self, word: str = "") -> None:
        old, self.used = self.used, word or next(self.typos)
        self.client.replace("k.cu", old, self.used)

    def times(self, start: float) -> tuple[float, float]:
        """Milliseconds from `start` until the error shows, and until it has its "did you mean"."""
        found = self.client.saying("k.cu", self.used)
        shown = time.perf_counter()
        if "did you mean" not in str(found):
            found = self.client.saying("k.cu", "did you mean")
        explained = time.perf_counter()
        errors = [one["range"] for one in found if one["severity"] == 1]
        if errors != [self.client.span("k.cu", self.used)]:
            raise RuntimeError(f"wrong diagnostics for {self.used}: {found}")
        return (shown - start) * 1000, (explained - start) * 1000

    def edit(self) -> tuple[float, float, float]:
        """The times of a typo, and then the time for its repair to clear the error."""
        start = time.perf_counter()
        self.type()
        shown, explained = self.times(start)
        start = time.perf_counter()
        self.type(self.name)
        self.client.diagnostics("k.cu", lambda found: not any(one["severity"] == 1 for one in found))
        return shown, explained, (time.perf_counter() - start) * 1000

    def megabytes(self) -> float:
        """The resident memory of the server and its workers."""
        lines = [line for process in [self.client.server.pid, *self.client.workers()]
                 for line in Path(f"/proc/{process}/status").read_text().splitlines()]
        return sum(int(line.split()[1]) for line in lines if line.startswith("VmRSS:")) / 1024

    def stop(self) -> None:
        self.client.call("shutdown")
        self.client.notify("exit")
        self.client.stop()


def time_to_open(ours: bool, source: str) -> tuple[float, float]:
    """From the start of a new server."""
    start = time.perf_counter()
    session = Session(ours, source)
    session.open()
    times = session.times(start)
    session.stop()
    return times


def medians(samples: list[tuple[float, ...]]) -> list[float]:
    """Of each column, without the first sample, which warms up."""
    return [statistics.median(column) for column in zip(*samples[1:])]


def latency(name: str, source: str, open_target: float) -> Iterator[Row]:
    opens = [(*time_to_open(True, source), *time_to_open(False, source)) for _ in range(8)]
    shown, explained, peer, _ = medians(list(opens))
    yield Row(f"editor, open to diagnostic, {name}", shown, "clangd 22", peer, open_target)
    yield Row(f"editor, open to its fix, {name}", explained, "clangd 22", peer)

    sessions = [Session(True, source), Session(False, source)]
    for session in sessions:
        session.open()
        session.times(0)
    shown, explained, cleared, peer, _, peer_cleared = medians(
        [(*sessions[0].edit(), *sessions[1].edit()) for _ in range(32)])
    for session in sessions:
        session.stop()
    yield Row(f"editor, edit to diagnostic, {name}", shown, "clangd 22", peer, 1)
    yield Row(f"editor, edit to its fix, {name}", explained, "clangd 22", peer)
    yield Row(f"editor, repair to no diagnostic, {name}", cleared, "clangd 22", peer_cleared, 1)


def endurance(name: str, source: str) -> Row:
    """Edits come every 10 ms, quicker than a compile, and each hundredth must get the right answer."""
    session = Session(True, source)
    session.open()
    session.times(0)
    sizes = []
    for _ in range(10):
        for count in range(100):
            time.sleep(0.01)
            session.type(session.name if count % 3 == 1 else "")
        session.times(0)
        sizes.append(session.megabytes())
    session.stop()
    return Row(f"editor, memory after 1,000 edits, {name}", sizes[-1], "after 100", sizes[0], 1.1, "MB")


def run() -> Iterator[Row]:
    for name, source, open_target in [("small", SMALL, 0.5), ("heavy", HEAVY, 1)]:
        yield from latency(name, source, open_target)
        yield endurance(name, source)
