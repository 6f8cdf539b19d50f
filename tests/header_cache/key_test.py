"""Whatever the headers can see is changed here, and no answer may be stale."""
import os
import unittest
from pathlib import Path

from client import EVERY_NVRTC, kernel
from remote import WEIGHT, RemoteCase

SOURCE = kernel("*(int*)x = VALUE;", '#include "top.h"\n')


def choice(test):
    return f"{test}\n#define VALUE 4242\n#else\n#define VALUE 1717\n#endif\n"


def constant(value):
    return f"constexpr int VALUE = {value};\n"


class OnDisk(RemoteCase):
    mode = "disk"

    def setUp(self):
        super().setUp()
        self.remote = self.start(self.mode)

    def expect(self, value, *options, source=SOURCE, **more):
        """The value is right at once, and still when precompiled headers serve the compile."""
        for _ in range(4):
            answer = self.remote.compile(source, "-Ifirst", "-Isecond", *options, **more)
            self.assertEqual(answer.result, 0, answer.log)
            self.assertIn(f", {value};".encode(), answer.outputs["PTX"], answer.note)
        self.assertTrue(answer.was_reused, answer.note)

    def top(self, text):
        self.write({"second/top.h": WEIGHT + text})

    def test_a_header_whose_size_and_time_stay(self):
        self.top('#include "deep/inner.h"\n')
        inner = Path("second/deep/inner.h")
        for value in (1717, 4242):
            self.write({inner: constant(value)})
            os.utime(inner, (1e9, 1e9))
            self.expect(value)

    def test_a_header_from_memory(self):
        for value in (1717, 4242):
            self.expect(value, headers={"top.h": WEIGHT + "#include <inner>\n", "inner": constant(value)})

    def test_a_header_that_hides_another(self):
        self.top("#include <inner.h>\n")
        self.write({"second/inner.h": constant(1717)})
        self.expect(1717)
        self.write({"first/inner.h": constant(4242)})
        self.expect(4242)
        self.expect(5353, headers={"inner.h": constant(5353)})
        os.remove("first/inner.h")
        self.expect(1717)

    def test_a_link_that_is_turned(self):
        self.write({f"v{value}/top.h": WEIGHT + constant(value) for value in (1717, 4242)})
        for value in (1717, 4242):
            Path("second").unlink(missing_ok=True)
            os.symlink(f"v{value}", "second")
            self.expect(value)

    def test_a_header_that_is_only_asked_for(self):
        for number, test in enumerate(["#if __has_include(<{}>)", "#define N <{}>\n#if __has_include(N)"]):
            self.top(choice(test.format(f"asked{number}.h")))
            self.expect(1717)
            self.write({f"first/asked{number}.h": ""})
            self.expect(4242)

    def test_a_header_whose_name_macros_make(self):
        self.top("#define TEXT(a) #a\n#define IN(a, b) TEXT(a##b.h)\n#include IN(inn, er)\n")
        for value in (1717, 4242):
            self.write({"second/inner.h": constant(value)})
            self.expect(value)
        for value in (5353, 6464):
            self.expect(value, headers={"inner.h": constant(value)})

    def test_a_header_that_an_option_names(self):
        self.top("#include CONFIG\n")
        self.write({"first/a.h": constant(1717), "first/b.h": constant(4242)})
        self.expect(1717, '-DCONFIG="a.h"')
        self.expect(4242, '-DCONFIG="b.h"')
        self.write({"first/b.h": constant(5353)})
        self.expect(5353, '-DCONFIG="b.h"')

    def test_a_forced_include(self):
        for value in (1717, 4242):
            self.top(constant(value))
            self.expect(value, "--pre-include=top.h", source=kernel("*(int*)x = VALUE;"))

    def test_a_forced_include_from_the_working_folder(self):
        self.top("")
        for value in (1717, 4242):
            self.write({"config.h": constant(value)})
            self.expect(value, "--pre-include=config.h", name="src/k.cu")

    def test_a_header_from_memory_that_is_only_asked_for(self):
        self.top("#define IN(a, b) <a##b>\n" + choice("#if __has_include(IN(ask, ed))"))
        self.expect(4242, headers={"asked": ""})
        self.expect(1717)
        self.expect(4242, headers={"asked": "", "other": ""})

    def test_a_header_beside_another_main_file(self):
        self.top(constant(1717))
        self.write({"two/top.h": WEIGHT + constant(4242)})
        self.expect(1717, name="one//k.cu")
        self.expect(4242, name="two/k.cu")
        self.assertTrue(self.remote.compile(SOURCE, "-Ifirst", "-Isecond", name="one//k.cu").was_reused)

    def test_a_header_that_is_written_before_each_compile(self):
        made = 0
        for value in range(4240, 4250):
            self.top(constant(value))
            answer = self.remote.compile(SOURCE, "-Isecond")
            self.assertIn(f", {value};".encode(), answer.outputs["PTX"])
            made += answer.was_made
        self.assertLessEqual(made, 1)

    def test_the_main_file_s_name_through_a_macro(self):
        self.top(constant("4000 + sizeof STAMP"))
        defining = "#define STAMP __BASE_FILE__\n" + SOURCE
        for source, *options in [(SOURCE, "-DSTAMP=__BASE_FILE__"), (defining,)]:
            for _ in range(4):
                answer = self.remote.compile(source, "-Isecond", *options)
                self.assertIn(b", 4005;", answer.outputs["PTX"], answer.note)

    def test_a_macro_that_the_headers_see(self):
        join = "#define JOIN(a, b) a##b\n"
        for test in ["#ifdef WANTED", "#if WANTED", "#if defined WAN\\\nTED", join + "#if JOIN(WAN, TED)"]:
            with self.subTest(test):
                self.top(choice(test))
                self.expect(1717, "-DOTHER")
                self.expect(4242, "-DWANTED")
                self.expect(1717)

    def test_a_macro_that_pasting_makes_in_code(self):
        self.top("#define JOIN(a, b) a##b\n" + constant("JOIN(WAN, TED)"))
        for value in (1717, 4242):
            self.expect(value, f"-DWANTED={value}")

    def test_a_macro_that_another_names(self):
        self.top(constant("OUTER"))
        for value in (1717, 4242):
            self.expect(value, "-DOUTER=INNER", f"-DINNER={value}")

    def test_a_macro_that_the_headers_undefine(self):
        self.top("#undef WANTED\n")
        source = kernel("*(int*)x = VALUE;", '#include "top.h"\n' + choice("#ifdef WANTED"))
        self.expect(1717, source=source)
        self.expect(1717, "-DWANTED", source=source)

    def test_a_macro_that_renames_a_built_in(self):
        self.top("")
        source = kernel("*(int*)x = min(1717, 4242);", '#include "top.h"\n')
        self.expect(1717, source=source)
        usual = self.once("off", source, "-Isecond", "-Dmin=max")
        for _ in range(3):
            self.assert_same(self.remote.compile(source, "-Isecond", "-Dmin=max"), usual)

    def test_the_directives_above(self):
        self.top(constant("ABOVE"))
        for value in (1717, 4242):
            self.expect(value, source=f"#define ABOVE {value}\n{SOURCE}")

    def test_the_options(self):
        self.top(constant("__CUDA_ARCH__ + __cplusplus"))
        self.expect(750 + 201703, "-arch=compute_75", "-std=c++17")
        self.expect(800 + 201703, "-arch=compute_80", "-std=c++17")
        self.expect(800 + 202002, "-arch=compute_80", "-std=c++20")

    def test_the_order_of_the_folders(self):
        self.write({f"v{value}/top.h": WEIGHT + constant(value) for value in (1717, 4242)})
        self.expect(1717, "-Iv1717", "-Iv4242")
        self.expect(4242, "-Iv4242", "-Iv1717")

    def test_the_main_file_s_folder(self):
        for value in (1717, 4242):
            self.write({f"v{value}/top.h": WEIGHT + constant(value)})
            self.expect(value, name=f"v{value}/k.cu")

    def test_the_clock_and_the_main_file_s_name(self):
        for macro in ("__TIME__", "__BASE_FILE__"):
            self.top(constant(f"sizeof {macro}"))
            for _ in range(3):
                answer = self.remote.compile(SOURCE, "-Isecond")
            self.assertIn("reads the clock or the main file's name", answer.note)


class InProcess(OnDisk):
    mode = "process"


class Compilers(RemoteCase):
    def test_each_has_its_own_entries(self):
        headers = {"top.h": WEIGHT + constant("__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__")}
        for nvrtc in EVERY_NVRTC * 2:
            ours, usual = (self.once(mode, SOURCE, headers=headers, how={"nvrtc": nvrtc})
                           for mode in ("disk", "off"))
            self.assert_same(ours, usual)
        self.assertEqual(len(self.entries()), 2)  # The other two are older than 12.8.


if __name__ == "__main__":
    unittest.main()
