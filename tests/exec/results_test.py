"""What `exec` keeps, what it adds to a log, and the compilers that a program starts."""
import os
import re
import shutil
import time
import unittest
from pathlib import Path

from client import GLYPHCC, GREEK, NVRTC, Case, Program, kernel, python, run

NVCC = shutil.which("nvcc") or str(Path(NVRTC).parents[1] / "bin/nvcc")


class Results(Case):
    def under_exec(self, code, *options):
        done = run(GLYPHCC, "exec", "-v", *options, "--", *python(code),
                   environment={"GLYPHCC_CACHE_DIR": "cache"})
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout, "from the cache" in done.stderr

    def test_a_stored_result_answers_every_call_as_the_compile_did(self):
        source = "template <class T> __global__ void S(T* x) { int spare; }\n"
        for text, name in [(source, "S<int>"), (source.replace("S", "Σ") + GREEK, "Σ<int>")]:
            for arch in ("sm_80", "compute_80"):
                code = (f"p = Program({text!r}, names=[{name!r}]).compile('-arch={arch}')\n"
                        f"print(p.log, p.lowered({name!r}).value, p.fetch('CUBIN'), p.ptx, p.lowered('no'))")
                first, is_stored = self.under_exec(code)
                self.assertFalse(is_stored)
                self.assertEqual(self.under_exec(code), (first, True))
                self.assertEqual(self.under_exec(code, "--no-cache"), (first, False))

    def test_a_header_that_is_edited_or_reads_the_clock(self):
        source = kernel("*(int*)x = N;", "#include <n.h>\n")
        code = f"print(Program({source!r}).compile('-I.').ptx)"
        for text, value, is_kept in [("41", 41, True), ("42", 42, True), ('sizeof(U"θ")', 8, True),
                                     ("sizeof __TIME__", 9, False)]:
            self.write({"n.h": f"#define N {text}\n"})
            time.sleep(0.05)  # A file that has only just changed is not remembered.
            for is_stored in (False, is_kept):
                ptx, was_stored = self.under_exec(code)
                self.assertRegex(ptx, rf"%r1, {value};")
                self.assertEqual(was_stored, is_stored, text)

    def test_a_header_however_its_include_is_written(self):
        for head in ("#inc\\\r\nlude <n.h>", "%:inc\\\nlude <n.h>",
                     "#define J(a, b) a %:%: b\n#if J(__has_in, clude)(<42.h>)\n#define N 42\n#else\n"
                     "#define N 41\n#endif"):
            source = kernel("*(int*)x = N;", head + "\n")
            Path("42.h").unlink(missing_ok=True)
            for value in (41, 42):
                self.write({"n.h": f"#define N {value}\n", f"{value}.h": ""})
                time.sleep(0.05)
                ptx, _ = self.under_exec(f"print(Program({source!r}).compile('-I.').ptx)")
                self.assertRegex(ptx, rf"%r1, {value};", head)

    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "there is no core to spare")
    def test_more_headers_are_precompiled_beside_their_first_compile(self):
        self.write({f"{name}.h": "".join(f"template <class T> __device__ T {name}{n}(T x) {{ return x; }}\n"
                                         for n in range(4000)) for name in "ab"})
        time.sleep(0.05)
        heads = ["#include <a.h>\n"] * 2 + ["#include <a.h>\n#include <b.h>\n"] * 2
        sources = [kernel(f"*x = a{n}(*x);", head) for n, head in enumerate(heads)]
        code = f"""import glob, time
for number, source in enumerate({sources!r}):
    for _ in range(WAITS * (number == 3)):
        time.sleep(0.1 * (len(glob.glob("**/*.pch", recursive=True)) < 2))  # A draft may vanish.
    print(Program(source).compile('-I.', '-arch=compute_80', '-std=c++17').ptx)"""
        done = run(GLYPHCC, "exec", "-v", "--no-cache", "--", *python("WAITS = 600\n" + code),
                   environment={"TMPDIR": os.getcwd()})
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(done.stdout, self.output(*python("WAITS = 0\n" + code)))
        self.assertEqual(re.findall(r"(used the|: )\s*precompiled.* line (\d)", done.stderr),
                         [(": ", "1"), ("used the", "1"), ("used the", "2")])

    def test_the_figures_of_ptxas_stay_beside_a_warning(self):
        log = Program(kernel("int spare;")).compile("-arch=sm_80", "-Xptxas=-v").log
        self.assertRegex(log, r"k.cu:2:5: warning(.|\n)*\nptxas info    : Used \d+ registers")

    def test_a_remark_that_the_program_does_not_read_goes_to_standard_error_once(self):
        source = kernel("*x = M_PI;", "#include <math.h>\n")
        self.assertIn("k.cu:1:10: remark: NVRTC finds 'math.h' only through glyphcc",
                      Program(source).compile().log)
        done = run(GLYPHCC, "exec", "--", *python(f"for _ in 'ab': Program({source!r}).compile().destroy()"))
        self.assertEqual(done.stderr.count("[-Wstand-in-header]"), 1, done.stderr)

    def test_a_stored_result_needs_its_headers_no_more(self):
        for name in ("x", "θ"):
            source = f'#include "c.h"\n__global__ void k(int* {name}) {{ *{name} = N; }}'
            self.write({"inc/c.h": "#define N 4242\n"})
            time.sleep(0.1)
            code = f"p = Program({source!r}).compile('-arch=sm_80', '-Iinc')\n"
            self.under_exec(code)
            ptx, is_stored = self.under_exec(code + "import os; os.remove('inc/c.h'); print(p.ptx)")
            self.assertTrue(is_stored)
            self.assertIn("4242", ptx)

    def test_line_tables_name_a_file_with_the_text(self):
        for source in (kernel("*x = 41;"), GREEK):
            path = re.search(r'\.file\s+1 "(.*)"', Program(source).compile("-lineinfo").ptx)[1]
            self.assertEqual(Path(path).read_text(), source)

    def test_line_tables_leave_a_source_beside_its_header(self):
        self.write({"sub/own.h": "#define GAIN 2\n"})
        for start in ('#include\t"own.h"\n', '#define NAME "own.h"\n#include NAME\n',
                      '#if __has_include("own.h")\n#define GAIN 2\n#endif\n'):
            program = Program(start + kernel("*x = GAIN;"), name="sub/k.cu").compile("-lineinfo")
            self.assertEqual(program.result, 0, program.log)

    def test_compilers_are_behind_wrap(self):
        self.write({"k.cu": GREEK, "h.cpp": "int ∇f() { return 1; }\n",
                    "Makefile": f"all:\n\t{NVCC} -cubin k.cu\n\tg++ -c h.cpp\n"})
        self.assertNotEqual(run("make", "-k").returncode, 0)
        self.assertEqual(sorted(os.listdir()), ["Makefile", "h.cpp", "k.cu"])
        self.output(GLYPHCC, "exec", "--", "make")
        self.assertIn(b"_u03B8step", Path("k.cubin").read_bytes())
        self.output(GLYPHCC, "exec", "--", GLYPHCC, "wrap", NVCC, "-ptx", "k.cu")

    def test_a_build_that_works_bare_is_left_alone(self):
        self.write({"l.c": 'char s[] = "é";\n'.encode("latin-1"), "k.c": "int x = 1 − 2;\n"})
        self.output(GLYPHCC, "exec", "--", "gcc", "-c", "l.c")
        shutil.copy("/bin/echo", "credit-cc")
        self.assertEqual(self.output(GLYPHCC, "exec", "--", "./credit-cc", "-c", "k.c"), "-c k.c\n")

    def test_the_options_of_exec_reach_wrap(self):
        self.write({"k.cu": GREEK.encode("cp1253")})
        self.output(GLYPHCC, "exec", "--input-charset=cp1253", "--", NVCC, "-ptx", "k.cu")
        self.assertIn("_u03B8step", Path("k.ptx").read_text())

    def test_nvccs_version_has_one_more_line(self):
        bare = self.output(NVCC, "--version")
        self.assertRegex(self.output(GLYPHCC, "exec", "--", NVCC, "--version"),
                         f"^{re.escape(bare)}glyphcc-\\w+\n$")


unittest.main()
