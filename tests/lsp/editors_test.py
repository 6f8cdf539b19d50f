"""Real editors, each set up by the very lines of docs/editors.md."""
import json
import os
import re
import subprocess
from pathlib import Path

from kit import GLYPHCC, Case, kernel

HERE = Path(__file__).resolve().parent
LINE = "\tfloat 𠮷 = 1, τ_m = 2; *x = 𠮷 + τ_m / τ_n;"
COLUMN = len(LINE[:LINE.index("τ_n")].encode())


class Editors(Case):
    def edit(self, language, *command):
        """Runs an editor with the docs' block in `language` as setup.LANGUAGE, and reads its report."""
        docs = (HERE / "../../docs/editors.md").read_text()
        self.write(f"setup.{language}", re.search(f"```{language}\n(.*?)```", docs, re.S)[1])
        self.write("k.cu", kernel(LINE))
        environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
        environment.update(HOME=str(self.root), LC_ALL="C.UTF-8",
                           PATH=f"{Path(GLYPHCC).parent}:{os.environ['PATH']}")
        done = subprocess.run(command, cwd=self.root, env=environment, stdin=subprocess.DEVNULL,
                              capture_output=True, timeout=300)
        self.assertEqual(done.returncode, 0, done)
        return json.loads((self.root / "report").read_text())

    def test_neovim_shows_the_error_fixes_it_and_clears_it(self):
        self.write("drive.lua", (HERE / "neovim.lua").read_text())
        report = self.edit("lua", "nvim", "--headless", "-n", "-u", "setup.lua", "k.cu",
                           "-c", "luafile drive.lua")
        self.assertEqual(report, {"marked": "τ_n", "line": 1, "column": COLUMN, "errors_left": 0,
                                  "action": "Change 'τ_n' to 'τ_m'", "fixed": LINE.replace("τ_n", "τ_m")})

    def test_vim_s_make_jumps_to_the_error(self):
        report = "[line('.'), col('.') - 1, len(filter(getqflist(), 'v:val.valid && v:val.type ==? \"e\"'))]"
        seen = self.edit("vim", "vim", "-es", "-N", "-n", "-u", "setup.vim", "k.cu", "-c", "silent make",
                         "-c", f"call writefile([json_encode({report})], 'report')", "-c", "qa!")
        self.assertEqual(seen, [2, COLUMN, 1])

    def test_emacs_s_compile_jumps_to_the_error(self):
        self.assertEqual(self.edit("elisp", "emacs", "--batch", "-l", "setup.elisp", "-l", HERE / "emacs.el"),
                         [2, LINE.index("τ_n")])
