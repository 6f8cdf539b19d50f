"""Behind `wrap nvcc` only the device side is mangled, and the host still finds its kernels.

Each way to build links a `main` from the bare g++. It runs the host's half anywhere, and the kernels on a
GPU, where it must print what its ASCII twin does. The environment names GLYPHCC, NVCC and perhaps CLANG.
"""
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCES = Path(__file__).parent / "constructs"
NVCC = os.environ["NVCC"]
LIBRARIES = [f"-L{Path(NVCC).resolve().parent.parent}/{name}" for name in ("lib", "lib64")]
ON_HOST = "caught 2, shared 3, same type 1\n"
ON_GPU = ON_HOST + "status 0 0: 22111 4325 13 406, managed 306, name 1\n"
WAYS = {
    "plain": ["-arch=sm_75"],
    "debug": ["-arch=sm_90", "-G", "-g"],
    "rdc": ["-arch=sm_90", "-rdc=true"],
    "lto": ["-arch=sm_90", "-dlto", "-rdc=true"],
    "architectures": ["-gencode=arch=compute_80,code=sm_80",
                      "-gencode=arch=compute_90,code=[sm_90,compute_90]"],
    "shared": ["-arch=sm_90", "-O2", "-Xcompiler=-fPIC"],
    "clang": ["-arch=sm_90", "-ccbin", os.environ.get("CLANG", ""), "-allow-unsupported-compiler"],
}


def run(folder, *words):
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=300)


class Constructs(unittest.TestCase):
    def ok(self, folder, *words):
        done = run(folder, *words)
        self.assertEqual((done.returncode, done.stderr), (0, ""), words)
        return done.stdout

    def build(self, way, is_twin=False):
        folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, folder)
        for path in SOURCES.iterdir():
            text = path.read_text()
            twin = re.sub(r"[^\x00-\x7f]", lambda match: f"u{ord(match[0]):x}", text)
            (folder / path.name).write_text(twin if is_twin else text)
        nvcc = [NVCC, "-std=c++17", "--extended-lambda", *WAYS[way]]
        units = ["field.cu", "apart.cu"] if "-rdc=true" in nvcc else ["field.cu"]
        self.ok(folder, *([] if is_twin else [os.environ["GLYPHCC"], "wrap"]), *nvcc, "-c", *units)
        objects = [unit.replace(".cu", ".o") for unit in units]
        self.ok(folder, "g++", "-std=c++17", "-c", "main.cc")
        # Nothing from here on needs glyphcc.
        if way == "shared":
            self.ok(folder, *nvcc, "-shared", *objects, *LIBRARIES, "-o", "libfield.so")
            self.ok(folder, "g++", "main.o", "-L.", "-lfield", f"-Wl,-rpath,{folder}", "-o", "app")
        elif way != "lto" or "--gpu" in sys.argv:  # A toolkit may lack the linker for LTO-IR.
            self.ok(folder, *nvcc, "main.o", *objects, *LIBRARIES, "-o", "app")
        return folder

    def check(self, way):
        folder = self.build(way)
        if way != "lto":
            self.assertEqual(self.ok(folder, "./app", "--host"), ON_HOST)
        symbols = self.ok(folder, "nm", "field.o")
        self.assertIn(" _Z5Δrunv\n", symbols)
        self.assertRegex(symbols, " _ZN6物理L?6θstepI2ΩLi1000EEEvPiT_\n")
        self.assertNotIn("__g_is", symbols)
        if way == "debug":
            self.assertIn("τ".encode() + b"\0", (folder / "field.o").read_bytes())
        if "--gpu" in sys.argv:
            self.assertEqual(self.ok(folder, "./app"), ON_GPU)
            self.assertEqual(self.ok(self.build(way, is_twin=True), "./app"), ON_GPU)


for name in WAYS:
    if name != "clang" or "CLANG" in os.environ:
        setattr(Constructs, f"test_{name}", lambda self, way=name: self.check(way))

if __name__ == "__main__":
    if "--gpu" in sys.argv and not os.path.exists("/dev/nvidiactl"):
        print("skipped: there is no GPU")
        sys.exit(77)
    unittest.main(argv=[word for word in sys.argv if word != "--gpu"])
