"""Runs benchmarks, and prints their table. Each module here that has a `run` is one."""
import importlib
import os
import sys
import tempfile
from pathlib import Path

from measure import Row


def main(names: list[str]) -> int:
    modules = Path(__file__).parent.glob("*.py")
    known = sorted(path.stem for path in modules if "\ndef run(" in path.read_text())
    if unknown := set(names) - set(known):
        print(f"no benchmark '{min(unknown)}'; there are {', '.join(known)}", file=sys.stderr)
        return 2
    print("| Work | glyphcc | Peer | Ratio | Target |\n|---|---|---|---|---|")
    missed = False
    for name in names or known:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["GLYPHCC_CACHE_DIR"] = f"{scratch}/cache"
            os.chdir(scratch)
            row: Row
            for row in importlib.import_module(name).run():
                print(row, flush=True)
                missed = missed or row.missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
