// `glyphcc cache`.
#include "cache/store.h"
#include "cli/command.h"
#include "os/cache_folder.h"
#include "text/unicode.h"

namespace glyphcc::cli {
namespace {

int run_cache(const Arguments& arguments) {
  const Strings words = arguments.values(Option::input);
  const Store store(default_cache_dir());
  if (words == Strings{"clear"}) {
    const auto cleared = store.clear();
    return cleared ? 0 : fail(cleared.error());
  }
  if (words != Strings{"stats"}) return fail({"say 'glyphcc cache stats' or 'glyphcc cache clear'"});
  const Store::Stats stats = store.stats();
  print(concat("folder    ", printable(default_cache_dir()), "\nentries   ", stats.entries, "\nbytes     ",
               stats.bytes, " of ", stats.limit, "\nhits      ", stats.hits, "\nmisses    ", stats.misses,
               "\nbypassed  ", stats.bypassed, '\n'));
  const int64_t tenths = std::abs(stats.milliseconds_saved) / 100;
  print(concat("header-hits    ", stats.header_hits, "\nheader-misses  ", stats.header_misses,
               "\nseconds-saved  ", stats.milliseconds_saved <= -100 ? "-" : "", tenths / 10, '.',
               tenths % 10, '\n'));
  return 0;
}

}  // namespace

constexpr CommandInfo cache_command{
    "cache",
    "stats|clear",
    "Show or empty the cache of compiled kernels and precompiled headers",
    R"(GLYPHCC_CACHE_DIR moves the cache, and GLYPHCC_CACHE_SIZE bounds it: 500m or 4g; default 1g.

example:
  glyphcc cache stats
)",
    0,
    run_cache};

}  // namespace glyphcc::cli
