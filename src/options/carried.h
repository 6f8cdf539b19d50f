// Options within options: `-Xcompiler -Wp,-Iinc` gives the preprocessor a folder.
#pragma once

#include "options/arguments.h"

namespace glyphcc {

/// `arguments` with those that `-Wp,`, `-Xpreprocessor` and `-Xclang` carry taken apart, and put last, where
/// the driver puts them. Each keeps a carrier before each of its words, so the command means what it did.
Arguments unpacked(Arguments arguments);

/// What nvcc's `-Xcompiler` and its unknown options give the host compiler, unpacked.
Arguments given_to_host(const Arguments& arguments, std::string_view folder);

/// nvcc's own `-I`, `-isystem`, `-U`, `-D` and `-include`, as it hands them to the host compiler.
Arguments nvcc_preprocessor_arguments(const Arguments& arguments);

/// `arguments` with each symbol that an option names, such as `--entries θstep`, in its ASCII spelling.
/// One of the host's changes only if `host_refuses` it.
Arguments with_symbols_mangled(Arguments arguments,
                               const std::function<bool(std::string_view)>& host_refuses = {});

}  // namespace glyphcc
