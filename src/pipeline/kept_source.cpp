// Keeps a copy of a source that is only in memory, for the tools that read line tables.
#include "pipeline/kept_source.h"

#include <algorithm>

#include "cache/store.h"
#include "compilers/header_files.h"
#include "os/cache_folder.h"
#include "os/paths.h"
#include "source/normalize.h"
#include "text/decode.h"

namespace glyphcc {
namespace {

bool may_include_neighbours(const std::string& text) {
  const Normalized lexed = normalize(text, {.mapping = Mapping::drop});
  return lexed.traits.computed_include || !std::ranges::all_of(lexed.includes, &Include::angled);
}

}  // namespace

std::string path_for_profilers(const std::string& name, std::string_view bytes, const Flags& flags) {
  if (!flags.passes(Option::line_info) || bytes.empty() || is_file(name) || flags.is_opencl(name)) return {};
  const auto text = decode(std::string(bytes), flags.charset_of(name));
  if (!text || contains(*text, "__FILE")) return {};
  const std::string folder = parent_path(name);
  if ((folder.empty() || is_folder(folder)) && may_include_neighbours(*text)) return {};
  const std::string kept = Store(default_cache_dir()).folder_of(concat("source ", bytes));
  const NamedText copy{"source.cu", std::string(bytes)};
  return !kept.empty() && write_headers({copy}, kept) ? absolute_path(join_path(kept, copy.name)) : "";
}

}  // namespace glyphcc
