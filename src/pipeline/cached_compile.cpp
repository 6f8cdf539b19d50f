// The result cache. The key is the request; the stored reply has a snapshot of what else it has read.
#include "pipeline/cached_compile.h"

#include "cache/snapshot.h"
#include "os/shared_library.h"

namespace glyphcc {

Result<Answer> compile_or_recall(const Job& job, const Compiler& compiler, const Prepared& prepared,
                                 const CompileRequest& request, Executor& executor,
                                 Store::Counting counting) {
  const Store store(job.uses_cache() ? job.cache_dir : "", counting);
  const auto stamp = job.uses_cache() ? compiler.stamp(job, prepared, request) : std::nullopt;
  const std::string key =
      stamp ? wire::encode(Strings{wire::encode(request), file_stamp(own_binary()), *stamp}) : "";
  std::optional<Reply> stored;
  const auto is_current = [&](std::string_view entry) {
    stored = wire::decode<Reply>(entry);
    return stored && stored->reads.holds();
  };
  if (stamp && store.get(key, is_current) && stored) return Answer{std::move(*stored), true};
  auto reply = compiler.run(job, prepared, request, executor);
  if (!stamp || (reply && !reply->reads.is_settled())) {
    store.count_bypass();
  } else if (reply) {
    store.put(key, wire::encode(*reply));
  }
  if (!reply) return reply.error();
  return Answer{std::move(*reply)};
}

}  // namespace glyphcc
