"""Calls every function of an NVRTC, well and badly, and prints what each gives.

    api_client.py LIBRARY NAME

NAME stands in the source as a macro's and a variable's name, so that no output should depend on it.
"""
import ctypes as C
import hashlib
import sys

from client import Program, load, strings

nvrtc, NAME = load(sys.argv[1]), sys.argv[2]
HEADERS = {"scale.h": f"""#pragma once
template <class T> __device__ T scale(T {NAME}) {{ return {NAME} * 3; }}
"""}
GOOD = f"""#include "scale.h"
#include <scale.h>
#ifndef {NAME}1
#define {NAME}1 1
#endif
__device__ int count;
template <class T> __global__ void twice(T* x) {{ T {NAME} = *x; *x = scale({NAME}) + {NAME}1 + __LINE__; }}
extern "C" __global__ void plain(float* x) {{ *x = sizeof(__FILE__) + count / *x; }}
"""
NAMES = ["twice<float>", "plain", "&count"]
OUTPUTS = ["PTX", "CUBIN", "NVVM", "LTOIR", "OptiXIR", "TileIR"]
size, number, handle, text = C.c_size_t(), C.c_int(), C.c_void_p(), C.c_char_p()


def has(function):
    return hasattr(nvrtc, "nvrtc" + function)


def show(function, *arguments):
    if has(function):
        print(function, getattr(nvrtc, "nvrtc" + function)(*arguments))


def show_if_checked(function, *arguments):
    """NVRTC 11 crashes on a null pointer in these."""
    if has("GetLTOIR"):
        show(function, *arguments)


def inspect(program):
    for what in filter(lambda what: has("Get" + what), OUTPUTS):
        got = program.fetch(what)
        if isinstance(got, bytes):  # The intermediate forms keep the names of locals.
            got = hashlib.sha1(got).hexdigest() if what in ("PTX", "CUBIN") else bool(got)
        print(what, got)
        show(f"Get{what}Size", program.handle, None)
        show(f"Get{what}", program.handle, None)
    print("log", "error" in program.log, "warning" in program.log)
    show("GetProgramLogSize", program.handle, None)
    show("GetProgramLog", program.handle, None)
    for expression in [*NAMES, "twice<int>", "twice< float >"]:
        lowered = program.lowered(expression)
        print(expression, getattr(lowered, "value", lowered))
    show_if_checked("GetLoweredName", program.handle, None, C.byref(text))
    show_if_checked("GetLoweredName", program.handle, b"plain", None)
    show("GetPCHCreateStatus", program.handle)
    show("GetPCHHeapSizeRequired", program.handle, C.byref(size))


def new(source=GOOD, names=NAMES):
    return Program(source, HEADERS, names, nvrtc)


def finish(title, program, *options):
    print("==", title, program.compile(*options).result)
    inspect(program)
    show("AddNameExpression", program.handle, b"twice<int>")
    print("destroy", program.destroy(), program.handle.value)


def without_a_program():
    nvrtc.nvrtcGetErrorString.restype = C.c_char_p
    print([nvrtc.nvrtcGetErrorString(code) for code in (0, 6, 11, 999)])
    minor = C.c_int()
    print(nvrtc.nvrtcVersion(C.byref(number), C.byref(minor)), number.value, minor.value)
    show("Version", None, None)
    show("GetNumSupportedArchs", C.byref(number))
    archs = (C.c_int * number.value)()
    print(nvrtc.nvrtcGetSupportedArchs(archs), list(archs))
    show("GetNumSupportedArchs", None)
    show("GetSupportedArchs", None)
    show("GetPCHHeapSize", C.byref(size))
    show("SetPCHHeapSize", size)
    show("GetPCHHeapSize", None)
    show("CreateProgram", None, b"", None, 0, None, None)
    show("CreateProgram", C.byref(handle), None, None, 0, None, None)
    show("CreateProgram", C.byref(handle), b"", None, -1, None, None)
    show("CreateProgram", C.byref(handle), b"", None, 1, None, None)
    show("DestroyProgram", None)
    show("DestroyProgram", C.byref(C.c_void_p()))
    show("CompileProgram", None, 0, None)
    show_if_checked("AddNameExpression", None, b"plain")
    show_if_checked("GetLoweredName", None, b"plain", C.byref(text))
    show("SetFlowCallback", None, None, None)
    show("GetPCHCreateStatus", None)
    for what in [*OUTPUTS, "ProgramLog"]:
        show(f"Get{what}Size", None, C.byref(size))
        show(f"Get{what}", None, C.create_string_buffer(8))


def before_compiling():
    program = new()
    inspect(program)
    show_if_checked("AddNameExpression", program.handle, None)
    show("CompileProgram", program.handle, -1, strings(["-G"]))
    show("SetFlowCallback", program.handle, None, None)
    print("destroy", program.destroy())


def compiling():
    finish("no options", new())
    finish("cubin", new(), "-arch=sm_80", "-D", f"{NAME}1=5", "--use_fast_math", "-std=c++14")
    finish("relocatable", new(), "--gpu-architecture", "sm_80", "-rdc=true", f"-D{NAME}1=5", f"-U{NAME}1")
    finish("link-time optimization", new(), "-arch=compute_80", "-dlto", "-rdc=true")
    finish("warning", new(GOOD + "__device__ void f() { int unused; }\n"))
    finish("silenced", new(GOOD + "__device__ void f() { int unused; }\n"), "-w")
    finish("error", new(GOOD + "nonsense\n"))
    finish("missing header", new('#include "absent.h"\n' + GOOD))
    finish("bad name expression", new(names=["absent"]))
    for option in "--nonsense -arch=sm_1 -std=c++1 -D --timeout=1 -Wconfusable -O3 @file".split():
        print(option, new().compile(option).result)
    finish("twice", new().compile("-arch=sm_80"), "-arch=sm_75")
    finish("after a failure", new().compile("--nonsense"))


def cancelling():
    for answer in (0, 1) if has("SetFlowCallback") else ():
        payloads = set()
        callback = C.CFUNCTYPE(C.c_int, C.c_void_p, C.c_void_p)(lambda data, _: payloads.add(data) or answer)
        program = new()
        show("SetFlowCallback", program.handle, callback, C.c_void_p(42))
        finish("callback", program, "-arch=sm_80")
        print(payloads)


without_a_program()
before_compiling()
compiling()
cancelling()
