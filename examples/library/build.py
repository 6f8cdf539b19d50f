"""Compiles a kernel to a cubin through ctypes. The argument, if any, is the path of libglyphcc.so.1."""
import ctypes
import sys
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_void_p


class Source(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("bytes", c_char_p), ("size", c_size_t), ("charset", c_char_p)]


class Options(ctypes.Structure):
    _fields_ = [("targets", POINTER(c_char_p)), ("flags", POINTER(c_char_p)), ("cache", c_char_p),
                ("isolate", c_int)]


glyphcc = ctypes.CDLL(sys.argv[1] if len(sys.argv) > 1 else "libglyphcc.so.1")
glyphcc.glyphcc_build.argtypes = [POINTER(Source), c_size_t, POINTER(Source), c_size_t, POINTER(Options)]
glyphcc.glyphcc_module_image.argtypes = [c_void_p, c_size_t, POINTER(c_size_t)]
glyphcc.glyphcc_module_symbol.argtypes = [c_void_p, c_size_t, c_char_p]
for function in glyphcc.glyphcc_module_status, glyphcc.glyphcc_module_messages, glyphcc.glyphcc_module_free:
    function.argtypes = [c_void_p]
glyphcc.glyphcc_build.restype = glyphcc.glyphcc_module_image.restype = c_void_p
glyphcc.glyphcc_module_messages.restype = glyphcc.glyphcc_module_symbol.restype = c_char_p


def compile_kernel(text: str, name: str, target: str) -> tuple[bytes, str]:
    """The image, and the symbol under which the driver finds `name` in it."""
    source = Source(b"kernel.cu", text.encode(), len(text.encode()))
    options = Options(targets=(c_char_p * 2)(target.encode(), None))
    module = glyphcc.glyphcc_build(source, 1, None, 0, options)
    try:
        if glyphcc.glyphcc_module_status(module) != 0:
            raise RuntimeError(glyphcc.glyphcc_module_messages(module).decode())
        size = c_size_t()
        image = glyphcc.glyphcc_module_image(module, 0, byref(size))
        symbol = glyphcc.glyphcc_module_symbol(module, 0, name.encode())
        return ctypes.string_at(image, size.value), symbol.decode()
    finally:
        glyphcc.glyphcc_module_free(module)


cubin, entry = compile_kernel('extern "C" __global__ void θstep(float* θ) { *θ += 1; }', "θstep", "sm_80")
print(f"θstep is {entry} in a cubin of {len(cubin)} bytes")
