"""What the tests share. They run under `glyphcc exec`, and use NVRTC as any Python program might."""
import ctypes as C
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

GLYPHCC = os.environ["GLYPHCC"]
CLIENTS = Path(os.environ["CLIENTS"])
NVRTC = os.environ["NVRTC"]
EVERY_NVRTC = [NVRTC, *os.environ["OTHER_NVRTCS"].split(":")]
HERE = Path(__file__).resolve().parent

COMPILATION_ERROR, INTERNAL_ERROR = 6, 11
GREEK = 'extern "C" __global__ void θstep(float* θ) { *θ = 1; }\n'


def kernel(body, before=""):
    return f'{before}extern "C" __global__ void k(float* x) {{\n{body}\n}}\n'


def as_bytes(text):
    return text.encode() if isinstance(text, str) else text


def strings(texts):
    return (C.c_char_p * len(texts))(*map(as_bytes, texts))


def load(path=NVRTC):
    """NVRTC, after the library beside it that it asks for by name."""
    for builtins in Path(path).resolve().parent.glob("libnvrtc-builtins.so.*.*"):
        C.CDLL(str(builtins))
    return C.CDLL(path)


class Program:
    def __init__(self, source, headers={}, names=(), nvrtc=None, name="k.cu"):
        self.nvrtc, self.handle = nvrtc or load(), C.c_void_p()
        result = self.nvrtc.nvrtcCreateProgram(C.byref(self.handle), as_bytes(source), as_bytes(name),
                                               len(headers), strings(headers.values()), strings(headers))
        assert result == 0
        for expression in names:
            assert self.call("AddNameExpression", as_bytes(expression)) == 0

    def call(self, function, *arguments):
        return getattr(self.nvrtc, "nvrtc" + function)(self.handle, *arguments)

    def compile(self, *options):
        self.result = self.call("CompileProgram", len(options), strings(options))
        return self

    def fetch(self, what):
        """The bytes, or the result of the call that failed. Nothing may be written past their size."""
        size, guard = C.c_size_t(), b"guard"
        if result := self.call(f"Get{what}Size", C.byref(size)):
            return result
        buffer = C.create_string_buffer(b"?" * size.value + guard)
        result = self.call(f"Get{what}", buffer) if size.value else 0
        assert buffer.raw[size.value:-1] == guard
        return result or buffer.raw[:size.value]

    @property
    def log(self):
        text = self.fetch("ProgramLog")
        assert text.endswith(b"\0") and 0 not in text.rstrip(b"\0")  # After ptxas, NVRTC's has two.
        return text.rstrip(b"\0").decode()

    @property
    def ptx(self):
        assert self.result == 0, self.log
        return self.fetch("PTX")[:-1].decode("ascii")

    def lowered(self, expression):
        """The pointer that NVRTC gives, or its result."""
        name = C.c_char_p()
        return self.call("GetLoweredName", as_bytes(expression), C.byref(name)) or name

    def destroy(self):
        return self.nvrtc.nvrtcDestroyProgram(C.byref(self.handle))


def run(*command, environment={}, **how):
    """Runs a command outside `exec`, unless it names that itself."""
    bare = {name: value for name, value in os.environ.items()
            if name not in ("LD_AUDIT", "GLIBC_TUNABLES") and not name.startswith("GLYPHCC_EXEC")}
    bare.update(environment, PYTHONPATH=str(HERE))
    return subprocess.run([str(word) for word in command], env=bare,
                          capture_output=True, text=True, timeout=300, **how)


def python(code):
    return [sys.executable, "-c", "from client import *\n" + code]


class Case(unittest.TestCase):
    """Each test has an empty working folder."""
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, HERE)
        os.chdir(folder.name)

    def write(self, files):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(as_bytes(content))

    def output(self, *command, **how):
        done = run(*command, **how)
        self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)
        return done.stdout

    def assert_located(self, log, file, text, word, severity="error"):
        """The log has a diagnostic at the last `word` of `text`."""
        before = text[:text.rindex(word)].split("\n")
        self.assertIn(f"{file}:{len(before)}:{len(before[-1].encode()) + 1}: {severity}: ", log)
        self.assertNotRegex(log, "_u[0-9A-F]{4}|\x1b|glyphcc-[0-9a-f]")
