"""The language server beside clangd: the time to a diagnostic and to its end, and memory."""
import itertools
import json
import shutil
import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lsp_client import Client
from measure import CLANG_FLAGS, GLYPHCC, HEAVY, NVCC, ROOT, SMALL, Row, twin

CLANGD = shutil.which("clangd-22") or "clangd"
PAUSES = (0.3, 1, 3)
"""Seconds. An edit then comes before nvcc has started, while it runs, and after it has ended."""


@dataclass
class Subject:
    """A source with a parameter `Δtime`, whose last use is the one that gets misspelt."""
    name: str
    source: str
    has_entry: bool
    open_target: float | None


def ordinary() -> str:
    """heat.cu, with more functions to make 300 lines."""
    source = (ROOT / "bench/heat.cu").read_text()
    start, end = source.index("std::vector<float> hot_spot"), source.index("int main")
    functions = source[start:end]
    more = [functions.replace("hot_spot", f"spot{n}").replace("report", f"report{n}") for n in range(17)]
    return source[:end] + "".join(more) + source[end:]


SUBJECTS = [Subject("small", SMALL.replace("Δt", "Δtime"), False, 0.5),
            Subject("heavy", HEAVY.replace("Δt", "Δtime"), False, 1),
            Subject("small with an entry", SMALL.replace("Δt", "Δtime"), True, None),
            Subject("ordinary", ordinary(), True, 1.25)]


class Session:
    """One server, with files that are opened with `Δtime` misspelt. Each edit misspells it in a new way."""

    def __init__(self, ours: bool, subject: Subject, count: int = 1):
        root = Path("glyphcc" if ours else "clangd", subject.name).resolve()
        root.mkdir(parents=True, exist_ok=True)
        self.files = [f"k{number}.cu" for number in range(count)]
        if not ours:
            (root / "compile_flags.txt").write_text("\n".join(CLANG_FLAGS))
        elif subject.has_entry:
            (root / "compile_commands.json").write_text(json.dumps([
                {"directory": str(root), "file": name, "arguments": [str(NVCC), "-arch=sm_75", "-c", name]}
                for name in self.files]))
        self.name = "Δtime" if ours else "dtime"
        self.typos = (self.name + letter for letter in itertools.cycle("abcdefghijklmnopqrstuvwxyz"))
        self.used = next(self.typos)
        source = subject.source.replace("Δtime *", "Δtimea *")
        self.source = source if ours else twin(source)
        for name in self.files:
            (root / name).write_text(self.source)
        self.client = Client([GLYPHCC, "lsp"] if ours else [CLANGD, "--log=error"], root)
        self.client.initialize({"textDocument": {"publishDiagnostics": {"versionSupport": True}}})

    def open(self, file: str = "k0.cu") -> None:
        self.client.open(file, self.source)
        self.await_error(file)

    def type(self, word: str = "") -> None:
        old, self.used = self.used, word or next(self.typos)
        self.client.replace("k0.cu", old + " *", self.used + " *")

    def await_error(self, file: str = "k0.cu") -> None:
        """Until the one error shows, at its place and with its "did you mean"."""
        found = self.client.diagnostics(file, lambda all: any(
            self.used in one["message"] and "did you mean" in one["message"] for one in all))
        if [one["range"] for one in found if one["severity"] == 1] != [self.client.span(file, self.used)]:
            raise RuntimeError(f"wrong diagnostics for {self.used}: {found}")

    def typo(self, pause: float) -> float:
        time.sleep(pause)
        start = time.perf_counter()
        self.type()
        self.await_error()
        return (time.perf_counter() - start) * 1000

    def repair(self, pause: float) -> float:
        time.sleep(pause)
        start = time.perf_counter()
        self.type(self.name)
        self.client.diagnostics("k0.cu", lambda found: not any(one["severity"] == 1 for one in found))
        return (time.perf_counter() - start) * 1000

    def megabytes(self) -> float:
        """The resident memory of the server and its workers."""
        lines = [line for process in [self.client.server.pid, *self.client.workers()]
                 for line in Path(f"/proc/{process}/status").read_text().splitlines()]
        return sum(int(line.split()[1]) for line in lines if line.startswith("VmRSS:")) / 1024

    def stop(self) -> None:
        self.client.call("shutdown")
        self.client.notify("exit")
        self.client.stop()


def time_to_open(ours: bool, subject: Subject) -> float:
    """From the start of a new server."""
    start = time.perf_counter()
    session = Session(ours, subject)
    session.open()
    took = (time.perf_counter() - start) * 1000
    session.stop()
    return took


def edit_times(ours: bool, subject: Subject) -> dict[str, float]:
    """The servers take turns by the session, since each goes on working between edits."""
    session = Session(ours, subject)
    session.open()
    never_clean = [session.typo(0) for _ in range(21)]
    quick = [(session.repair(0), session.typo(0)) for _ in range(21)]
    paused = [(session.repair(pause), session.typo(pause)) for pause in PAUSES * 2]
    session.stop()
    samples = {"edit to diagnostic, before any clean compile": never_clean,
               "edit to diagnostic, no pauses": [pair[1] for pair in quick],
               "edit to diagnostic, with pauses": [pair[1] for pair in paused],
               "repair to no diagnostic, no pauses": [pair[0] for pair in quick],
               "repair to no diagnostic, with pauses": [pair[0] for pair in paused]}
    return {work: statistics.median(times) for work, times in samples.items()}


def steady_typing(ours: bool, subject: Subject) -> float:
    """From the last of forty keys to its diagnostic. They come ten a second from the moment that the file
    opens, so each overtakes a compile that parses the headers."""
    times = []
    for _ in range(3):
        session = Session(ours, subject)
        session.client.open("k0.cu", session.source)
        for _ in range(39):
            session.type()
            time.sleep(0.1)
        times.append(session.typo(0))
        session.stop()
    return statistics.median(times)


def latency(subject: Subject) -> Iterator[Row]:
    opens = [(time_to_open(True, subject), time_to_open(False, subject)) for _ in range(6)]
    shown, peer = (statistics.median(column) for column in zip(*opens[1:]))
    yield Row(f"editor, {subject.name}: open to diagnostic", shown, "clangd 22", peer, subject.open_target)
    ours, peers = edit_times(True, subject), edit_times(False, subject)
    for work in ours:
        yield Row(f"editor, {subject.name}: {work}", ours[work], "clangd 22", peers[work], 1)


def memory_with_ten(ours: bool, subject: Subject) -> float:
    """Once each file has been edited, and the server has come to rest."""
    session = Session(ours, subject, 10)
    for file in session.files:
        session.open(file)
    time.sleep(3)
    for file in session.files:
        session.client.replace(file, "0.25f", "0.2f")
        session.await_error(file)
    time.sleep(20)
    size = session.megabytes()
    session.stop()
    return size


def endurance(subject: Subject) -> Row:
    """Edits come every 10 ms, quicker than a compile, and each hundredth must get the right answer."""
    session = Session(True, subject)
    session.open()
    time.sleep(3)
    sizes = []
    for _ in range(10):
        for count in range(100):
            time.sleep(0.01)
            session.type(session.name if count % 3 == 1 else "")
        session.await_error()
        sizes.append(session.megabytes())
    session.stop()
    return Row(f"editor, {subject.name}: memory after 1,000 edits", sizes[-1], "after 100", sizes[0], 1.1,
               "MB")


def run() -> Iterator[Row]:
    for subject in SUBJECTS:
        yield from latency(subject)
        yield endurance(subject)
    ours, peer = (steady_typing(is_ours, SUBJECTS[1]) for is_ours in (True, False))
    yield Row("editor, heavy: edit to diagnostic, typing steadily", ours, "clangd 22", peer, 1)
    ours, peer = (memory_with_ten(is_ours, SUBJECTS[-1]) for is_ours in (True, False))
    yield Row("editor, memory with ten ordinary files open", ours, "clangd 22", peer, 1, "MB")
