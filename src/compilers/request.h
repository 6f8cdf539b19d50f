// What every back end takes and gives. All is plain data, so that it can cross to a worker and be stored in
// the cache.
#pragma once

#include <string>
#include <vector>

#include <glyphcc/result.h>

#include "binary/symbols.h"
#include "compilers/nvrtc/call.h"
#include "unit/assemble.h"

namespace glyphcc {

/// What a compiler makes of a source.
enum class Format { ptx, cubin, ltoir, optixir, opencl };

struct CompileRequest {
  std::string compiler;  ///< NVRTC's library, a program, or an OpenCL device's target.
  NamedText main;
  std::vector<NamedText> headers, overrides;  ///< As in `Assembly`.
  Strings options;
  Strings name_expressions;
  Format format = Format::ptx;
  Target target;
  bool relocatable = false;
  bool no_cache = false;
  bool keeps_assembly = false;   ///< The reply is to have `assembly` if ptxas fails.
  bool needs_no_image = false;   ///< An OpenCL driver may take far longer for its binary than for the build.
  bool records_reads = false;    ///< The reply is to have `reads`.
  bool has_all_options = false;  ///< NVRTC is to get `options`, and none for the target or the format.
  PchHeap heap;
};

struct LinkRequest {
  std::string linker;  ///< nvJitLink's library, or an OpenCL device's target.
  std::vector<NamedText> inputs;
  Strings options;
  Target target;

  /// For OpenCL: only loads the one input, and lists its kernels if it is an executable.
  bool only_load = false;
  std::string nvrtc;  ///< The library beside nvJitLink.
};

/// A line of preprocessed text, with the place that its line markers give it.
struct CompiledLine {
  std::string file;
  uint32_t number = 0;
  std::string text;
};

/// What a compiler or linker has said of its input. If it could not be asked, there is an `Error` instead.
struct Reply {
  bool accepted = true;
  std::string log;
  std::string image;
  Target target;          ///< The one that the image is for.
  Strings lowered_names;  ///< One for each name expression.
  Strings kernels;        ///< For OpenCL, whose images only the driver can read.

  /// The lines in which the log's columns count, where the compiler has read a preprocessor's output.
  std::vector<CompiledLine> compiled_lines;
  std::string preprocessed;  ///< That output for device code, under `Job::keeps_text`.
  std::string assembly;  ///< The PTX that ptxas has refused, with line tables. Under `exec`, also a cubin's.

  Snapshot reads;        ///< What the reply depends on besides its request.
  Strings more_headers;  ///< The user's that the compiler has read, and that are not in the unit.

  std::vector<Diagnostic> warnings;  ///< Under `Job::seeks_warnings`, if the source was accepted.

  bool has_tile_kernels = false;  ///< NVRTC leaves those out of the image.
  uint64_t heap_needed = 0;       ///< As in `nvrtc/call.h`.
  std::string header_note;        ///< For `-v`: which headers were precompiled, or why none was.
};

/// The kernels and variables of a reply's image. LTO-IR and OptiX IR have none that can be told.
inline Result<Symbols> symbols_of(const Reply& reply) {
  if (reply.target.kind == Target::Kind::opencl_device) return Symbols{reply.kernels};
  return reply.target.has_code(Arch::Kind::lto) ? Symbols() : read_symbols(reply.image);
}

}  // namespace glyphcc
