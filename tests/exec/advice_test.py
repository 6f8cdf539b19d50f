"""Under `exec`, each failure has the place and the cure that `compile` gives it."""
import unittest

from client import CLIENTS, COMPILATION_ERROR, GLYPHCC, NVRTC, Case, Program, kernel, python, run


class Logs(Case):
    def test_a_bad_option_has_the_message_of_compile(self):
        self.write({"k.cu": kernel("")})
        for option in ("-arch=sm_19", "--std=c++99"):
            said = run(GLYPHCC, "compile", "--nvrtc", NVRTC, "k.cu", option, "-o", "k.cubin").stderr
            for source in (kernel(""), kernel("int θ;")):
                program = Program(source).compile(option)
                self.assertEqual(program.result, 5)
                self.assertRegex(program.log, "^nvrtc: error: ")
                self.assertIn(said, program.log)

    def test_a_program_with_its_own_standard_headers_gets_both_forms(self):
        for name in ("γ", "gamma"):
            source = kernel(f"*x = {name};") + "#include <missing>\n"
            log = Program(source, {"stdint.h": ""}).compile().log
            self.assertRegex(log, r'^k.cu\(4\): catastrophic error: .* source file "missing"')
            self.assert_located(log, "k.cu", source, name)

    def test_an_instruction_is_located_in_a_header(self):
        for name in ("ρ", "rho"):
            header = f'__device__ void {name}() {{ asm("cp.async.wait_all;"); }}\n'
            source = kernel(f"{name}();", '#include "h.h"\n')
            program = Program(source, {"h.h": header}).compile("-arch=sm_75")
            self.assertEqual(program.result, COMPILATION_ERROR)
            self.assert_located(program.log, "h.h", header, "asm")
            self.assertIn("k.cu:3:1: note: inlined here", program.log)

    def test_an_unused_host_header_is_no_obstacle(self):
        self.write({"lib/shared.h": "#include <math.h>\n#include <vector>\n"})
        program = Program(kernel("*x = 1;", "#include <shared.h>\n")).compile("-Ilib")
        self.assertEqual(program.result, 0, program.log)
        self.assertIn("lib/shared.h:2:10: warning: <vector>", program.log)

    def test_a_program_that_compiles_at_run_time_is_not_told_to_use_nvcc(self):
        log = Program(kernel("std::cout << 1;", "#include <iostream>\n")).compile().log
        self.assertIn("k.cu:1:10: error: <iostream> is for host code", log)
        self.assertNotIn("nvcc", log)


class Driver(Case):
    def errors_of(self, code):
        start = f"driver, found = C.CDLL({str(CLIENTS / 'libcuda.so.1')!r}), C.c_char_p()\n"
        done = run(GLYPHCC, "exec", "--", *python(start + code))
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stderr

    def missed(self, source, name, names=()):
        return self.errors_of(f"""
Program({source!r}, names={names!r}).compile().destroy()
assert driver.cuModuleGetFunction(C.byref(found), b"other", {name.encode()!r}) == 500""")

    def test_a_kernel_that_is_not_found_has_one_line(self):
        self.assertEqual(self.missed("\n__global__ void halve(float*) {}", "halve"),
                         "glyphcc: k.cu:2:17: the driver does not find 'halve', since it has C++ linkage; "
                         'declare it extern "C"\n')
        template = "template <class T> __global__ void θ(T*) {}"
        self.assertRegex(self.missed(template, "θ<float>"), "^[^\n]*never instantiated[^\n]*\n$")
        self.assertIn("lowered name", self.missed(template, "θ<float>", ["θ<float>"]))

    def test_nothing_is_said_of_other_names(self):
        self.assertEqual(self.missed('extern "C" { __global__ void halve() {} }', "halve"), "")
        self.assertEqual(self.missed("__global__ void halve_all() {}", "halve"), "")

    def test_ptx_that_is_too_new_names_both_versions(self):
        said = self.errors_of("""
assert driver.cuModuleLoadData(C.byref(found), Program(kernel("")).compile().ptx.encode()) == 222""")
        self.assertRegex(said, r"PTX was made by CUDA 1\d\.\d, and .* for CUDA 11.4, is too old")


if __name__ == "__main__":
    unittest.main()
