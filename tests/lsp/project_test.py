"""Headers' templates, several architectures, and clangd beside the server."""
import json
import os
import re
import subprocess
from pathlib import Path

from kit import GLYPHCC, Case, is_clean, messages
from lsp_client import Client

MANUAL = Path(__file__).resolve().parents[2] / "docs/editors.md"


def lines(found):
    return [one["range"]["start"]["line"] + 1 for one in found]


class Project(Case):
    def test_a_headers_error_marks_the_line_that_instantiates_it(self):
        self.write("lib.cuh",
                   'template <class T> __device__ void f(T) { static_assert(sizeof(T) == 4, "no"); }\n')
        client = self.start()
        client.open("k.cu", '#include "lib.cuh"\n__global__ void k() {\n  f(1.0f);\n  f(1.0);\n}\n')
        self.assertEqual(lines(client.saying("k.cu", "static assertion")), [4])

    def test_a_file_follows_a_header_that_only_a_system_header_includes(self):
        self.write("own/stdarg.h", "#include_next <stdarg.h>\n#define WANTED 1\n")
        self.write("k.cpp", "")
        self.write("compile_commands.json", json.dumps(
            [{"directory": str(self.root / "own"), "file": "../k.cpp", "command": "g++ -I. -c ../k.cpp"}]))
        client = self.start()
        client.open("k.cpp", '#include <stdio.h>\nstatic_assert(WANTED == 2, "not two");\n')
        client.saying("k.cpp", "not two")
        self.write("own/stdarg.h", "#include_next <stdarg.h>\n#define WANTED 2\n")
        self.assertEqual(client.diagnostics("k.cpp", is_clean), [])

    def test_an_edit_is_judged_for_one_architecture_and_a_saved_file_for_all(self):
        client = self.start("-arch=sm_75", "-arch=sm_80")
        client.open("k.cu",
                    "__global__ void k() {\n#if __CUDA_ARCH__ == 800\n  0;\n#endif\n  int unused;\n}\n")
        client.saying("k.cu", "no effect")
        client.replace("k.cu", "  0;\n#endif\n  int unused;", "  missing;\n#endif")
        client.diagnostics("k.cu", is_clean)
        client.notify("textDocument/didSave", textDocument={"uri": client.uri("k.cu")})
        client.saying("k.cu", "missing")

    def test_the_manuals_set_up_for_clangd_gives_navigation_and_each_error_once(self):
        self.write("include/gain.h", "constexpr float gain = GAIN;\n")
        self.write("build/includes.rsp", f'-I"{self.root}/include"')
        command = ("nvcc -forward-unknown-to-host-compiler -DGAIN=2 --options-file includes.rsp "
                   "-Xcompiler=-fPIC --generate-code=arch=compute_80,code=[compute_80,sm_80] "
                   "-x cu -c ../k.cu -o k.o")
        self.write("build/compile_commands.json",
                   json.dumps([{"directory": str(self.root / "build"), "file": "../k.cu",
                                "command": command}]))
        source = ('#include <cuda/std/array>\n#include "gain.h"\n__global__ void k(float* x) { *x = gain; }\n'
                  "int main() { k<<<1, 1>>>(nullptr); }\n")
        self.write("k.cu", source)
        manual = MANUAL.read_text()
        words = re.search(r"^    glyphcc (database .*)", manual, re.MULTILINE)[1].split()
        subprocess.run([GLYPHCC, *words], cwd=self.root, check=True)
        checked = subprocess.run(["clangd-22", "--check=k.cu", "--check-lines=1",
                                  "--compile-commands-dir=build/clangd"],
                                 cwd=self.root, capture_output=True, text=True)
        self.assertEqual(checked.returncode, 0, checked.stderr)

        self.write(".clangd", re.search(r"```yaml\n(CompileFlags.*?)```", manual, re.DOTALL)[1])
        clangd = Client(["clangd-22", "--log=error", "--background-index=false"], self.root,
                        {"HOME": os.devnull})
        self.addCleanup(clangd.stop)
        clangd.initialize()
        ours = self.start()
        for client in clangd, ours:
            client.open("k.cu", source + "int a = missing;\n")
        self.assertEqual(messages(clangd.diagnostics("k.cu")), [])
        self.assertEqual(lines(ours.saying("k.cu", "missing")), [5])
        found = clangd.ask("definition", "k.cu", position=clangd.span("k.cu", "gain; }")["start"])
        self.assertEqual([one["uri"] for one in found], [clangd.uri("include/gain.h")])

    def test_database_never_replaces_the_builds_own(self):
        entries = json.dumps([{"directory": str(self.root), "file": "k.cu", "command": "nvcc -c k.cu"}])
        self.write("compile_commands.json", entries)
        done = subprocess.run([GLYPHCC, "database", "-p", ".", "-o", "."], cwd=self.root, capture_output=True)
        self.assertEqual((done.returncode, (self.root / "compile_commands.json").read_text()), (2, entries))
