// Takes a compile's result from the cache, or else runs the compiler and stores it.
#pragma once

#include "cache/store.h"
#include "compilers/back_end.h"

namespace glyphcc {

struct Answer {
  Reply reply;
  bool from_cache = false;
};

/// The stored reply for `request` and `stamp`, or else that of `run`. With no stamp, nothing is stored.
Result<Answer> recall_or_run(const Store& store, const CompileRequest& request,
                             const std::optional<std::string>& stamp,
                             const std::function<Result<Reply>()>& run);

/// The compiler's reply to `request`: from the cache if it is there, without loading the compiler. A question
/// of glyphcc's own is not counted as a compile.
Result<Answer> compile_or_recall(const Job& job, const Compiler& compiler, const Prepared& prepared,
                                 const CompileRequest& request, Executor& executor,
                                 Store::Counting counting = Store::Counting::on);

}  // namespace glyphcc
