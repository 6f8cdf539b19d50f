// One call of NVRTC's compiler, with the two things for which NVRTC has no option: the address of the heap
// that a precompiled header is a copy of, and a record of the files that it has looked for.
//
// The shim of `exec` holds this file too, so it uses neither LLVM nor ICU.
#pragma once

#include <cstdint>

#include "cache/snapshot.h"
#include "compilers/nvrtc/binding.h"

namespace glyphcc {

/// What a compile that makes or reads a precompiled header needs of the heap.
struct PchHeap {
  uint64_t size = 0;      ///< 0 for any other compile.
  bool is_fixed = false;  ///< It is to have the address that it has in glyphcc's other processes.
};

/// `nvrtc.compile`, with a heap that is at least as large as `heap` says. `reads`, if given, gets each path
/// that NVRTC opens or misses. It is not whole if this NVRTC cannot be followed.
int call_nvrtc(const NvrtcBinding& nvrtc, NvrtcBinding::Program program, const Strings& options, PchHeap heap,
               Snapshot* reads);

/// The size that the heap must have for the program's precompiled header; 0 unless it was too small.
uint64_t heap_needed(const NvrtcBinding& nvrtc, NvrtcBinding::Program program);

}  // namespace glyphcc
