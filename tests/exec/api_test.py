"""NVRTC's API keeps its behaviour, in every version and however the library is reached."""
import ctypes as C
import locale
import os
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from difflib import unified_diff
from pathlib import Path

from client import CLIENTS, COMPILATION_ERROR, EVERY_NVRTC, GLYPHCC, GREEK, HERE, NVRTC
from client import Case, Program, kernel, load, python, run


class Api(Case):
    def test_every_call_agrees_with_and_without_exec(self):
        for library in EVERY_NVRTC:
            client = [sys.executable, HERE / "api_client.py", library]
            bare = self.output(*client, "theta")
            self.assertIn("== cubin 0\n", bare)
            for name in ("theta", "θ"):
                with self.subTest(library=library, name=name):
                    ours = self.output(GLYPHCC, "exec", "--", *client, name)
                    self.assertEqual("".join(unified_diff(bare.splitlines(True), ours.splitlines(True))), "")

    def test_several_versions_in_one_process(self):
        programs = [Program(GREEK, nvrtc=load(library)) for library in EVERY_NVRTC]
        for program in programs:
            major, minor = C.c_int(), C.c_int()
            program.nvrtc.nvrtcVersion(C.byref(major), C.byref(minor))
            self.assertIn(f"release {major.value}.{minor.value},", program.compile("-arch=sm_80").ptx)
            self.assertIn("\0θstep\0".encode(), program.fetch("CUBIN"))

    def test_errors_are_located_in_every_version(self):
        source = kernel("float ρ = 1; *x = ρ + σ;")
        for library in EVERY_NVRTC:
            self.assert_located(Program(source, nvrtc=load(library)).compile().log, "k.cu", source, "σ")

    def test_linked_with_each_kind_of_binding(self):
        for binding in ("lazy", "now", "got"):
            client = CLIENTS / f"linked_{binding}"
            self.assertEqual(run(client, GREEK).returncode, COMPILATION_ERROR)
            self.assertIn(".entry _u03B8step(", self.output(GLYPHCC, "exec", client, GREEK))

    def test_opened_by_name_and_again_after_closing(self):
        code = """import _ctypes
for _ in range(12):
    nvrtc = C.CDLL("libnvrtc.so")
    print(Program(GREEK, nvrtc=nvrtc).compile().result, end="")
    _ctypes.dlclose(nvrtc._handle)"""
        environment = {"LD_LIBRARY_PATH": str(Path(NVRTC).parent)}
        self.assertEqual(self.output(GLYPHCC, "exec", *python(code), environment=environment), "0" * 12)

    def test_the_library_can_still_be_found_by_an_address(self):
        info = (C.c_char_p * 4)()
        C.CDLL(None).dladdr(load().nvrtcVersion, info)
        self.assertTrue(os.path.samefile(info[0], NVRTC))

    def test_lowered_names_last_as_long_as_the_program(self):
        source = "namespace 物理 { template <class T> __global__ void Σ(T*) {} }\n__device__ int π;\n" + GREEK
        expressions = ["物理::Σ<float>", "θstep", "&π"]
        program = Program(source, names=expressions).compile("-arch=sm_80")
        template, *plain = pointers = [program.lowered(expression) for expression in expressions]
        self.assertEqual([name.value.decode() for name in plain], ["θstep", "π"])
        values = [name.value for name in pointers]
        for value in values:
            self.assertIn(b"\0" + value + b"\0", program.fetch("CUBIN"))
        self.assertIn(f".entry {template.value.decode()}(", program.ptx)
        self.assertEqual(program.compile("-arch=compute_80").lowered("θstep").value, b"_u03B8step")
        self.assertEqual([name.value for name in pointers], values)

    def test_the_callers_text_is_copied(self):
        source, nvrtc = C.create_string_buffer(GREEK.encode()), load()
        program = Program("")
        nvrtc.nvrtcCreateProgram(C.byref(program.handle), source, None, 0, None, None)
        C.memset(source, ord("!"), len(source) - 1)
        self.assertIn(".entry _u03B8step(", program.compile().ptx)

    def test_threads(self):
        def build(number):
            name = f"θ{number}" if number % 3 else f"t{number}"
            program = Program(kernel(f"int {name} = {number}; *(int*)x = {name}{'' if number % 2 else 'z'};"))
            return program.compile().ptx if number % 2 else program.compile().log, name
        with ThreadPoolExecutor(4) as pool:
            for number, (text, name) in enumerate(pool.map(build, range(100, 116)), 100):
                self.assertIn(f", {number};" if number % 2 else f'identifier "{name}z" is undefined', text)

    def test_the_locale_is_restored(self):
        libc = C.CDLL(None)
        libc.newlocale.restype = libc.uselocale.restype = C.c_void_p
        self.addCleanup(locale.setlocale, locale.LC_ALL, locale.setlocale(locale.LC_ALL))
        locale.setlocale(locale.LC_ALL, "C.UTF-8")
        own = libc.newlocale(1 << locale.LC_NUMERIC, b"C.UTF-8", None)
        self.addCleanup(libc.uselocale, C.c_void_p(libc.uselocale(C.c_void_p(own))))
        for library in EVERY_NVRTC:
            for source in (GREEK, kernel("*x = 1.5f;")):
                self.assertEqual(Program(source, nvrtc=load(library)).compile("-arch=sm_80").result, 0)
                self.assertEqual((locale.setlocale(locale.LC_ALL), libc.uselocale(None)), ("C.UTF-8", own))


class Names(Case):
    def test_ptx_says_which_names_it_cannot_hold(self):
        program = Program("__device__ float π;\n__global__ void φ() {}\n" + GREEK).compile("-arch=compute_80")
        self.assertRegex(program.log, r"^.*'θstep', and has '_u03B8step'.*\n.*'π', and has '_u03C0'.*\n$")
        self.assertIn("glyphcc mangle", program.compile("-dlto").log)
        self.assertEqual(program.compile("-arch=sm_80").log, "")

    def test_a_relocatable_cubin_keeps_the_names_that_ptx_may_refer_to(self):
        source = 'extern "C" __device__ float λ() { return 1; }\n' + GREEK
        cubin = Program(source).compile("-arch=sm_80", "-rdc=true").fetch("CUBIN")
        self.assertIn("\0θstep\0".encode(), cubin)
        self.assertIn(b"\0_u03BB\0", cubin)

    def test_the_driver_is_asked_for_the_mangled_name_too(self):
        driver, found, size = C.CDLL(str(CLIENTS / "libcuda.so.1")), C.c_char_p(), C.c_size_t()
        get_kernel = C.CFUNCTYPE(C.c_int, C.c_void_p, C.c_char_p, C.c_char_p)()
        get_global = driver.cuModuleGetGlobal_v2
        for _ in range(1000):  # More often than there are stubs.
            driver.cuGetProcAddress_v2(b"cuLibraryGetKernel", C.byref(get_kernel))
        for name in ("θstep", "密度2", "𝑥é", "plain"):
            for symbol in (name.encode(), self.output(GLYPHCC, "mangle", name).strip().encode()):
                for asked, result in ((name.encode(), 0), (name.encode() + b"x", 500), (b"\xce", 500)):
                    self.assertEqual(driver.cuModuleGetFunction(C.byref(found), symbol, asked), result)
                    self.assertEqual(get_kernel(C.byref(found), symbol, asked), result)
                    self.assertEqual(get_global(C.byref(found), C.byref(size), symbol, asked), result)
        self.assertEqual(driver.cuModuleGetFunction(C.byref(found), b"k", ("θ" * 50000).encode()), 500)


if __name__ == "__main__":
    unittest.main()
