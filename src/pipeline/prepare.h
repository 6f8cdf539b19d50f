// The first part of the pipeline, which reads a job's files and makes them ready for a compiler.
#pragma once

#include "compilers/back_end.h"

namespace glyphcc {

/// Decodes, normalizes and checks the job's files for `compiler`. If the unit needs Clang's preprocessor, the
/// compiler is first asked which macros it has.
Result<Prepared> prepare(const Job& job, const Compiler& compiler, Executor& executor);

/// The two halves of `prepare`. The first runs only the lexer.
Result<Prepared> load(const Job& job, const Compiler& compiler);
Result<Prepared> complete(const Job& job, const Compiler& compiler, Prepared loaded, Executor& executor);

/// `loaded` after Clang's preprocessor, with a prelude that has been mended to match the compiler.
Result<Prepared> preprocessed(const Job& job, const Compiler& compiler, Prepared loaded, Executor& executor);

/// `prepare` for no compiler, as the Unicode checks and their fixes need it.
Result<Prepared> prepare_for_checks(const Job& job, Executor& executor);

}  // namespace glyphcc
