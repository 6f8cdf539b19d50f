// The remark that `__FILE__` will name a sanitized copy.
#include "pipeline/file_macro.h"

#include "base/policy.h"
#include "explain/locator.h"
#include "text/decode.h"

namespace glyphcc {

std::optional<Diagnostic> file_macro_remark(const std::string& path, std::string_view bytes,
                                            const Flags& flags) {
  // Only UTF-16 and UTF-32, whose ASCII has NUL bytes, can hide the word from this quick search.
  const bool may_have_it = contains(bytes, "FILE__") || contains(bytes.substr(0, 64), {"\0", 1});
  auto text = may_have_it ? decode(std::string(bytes), flags.charset_of(path)) : Error{};
  if (!text) return std::nullopt;
  Unit unit;
  File& file =
      unit.files.emplace_back(File{.role = File::Role::main, .name = path, .text = std::move(*text)});
  file.lexed.ignores = normalize(file.text, {.limits = flags.limits, .mapping = Mapping::drop}).ignores;
  for_each_name(file.text, [&](std::string_view name, SourceRange range) {
    if (name != "__FILE__") return;
    file.lexed.findings.push_back({Check::file_macro, range,
                                   "__FILE__ will name the sanitized copy; compile that with "
                                   "-ffile-prefix-map=COPY=SOURCE, or use 'glyphcc wrap'"});
  });
  std::vector<Diagnostic> remarks = Locator(unit).findings();
  apply_warning_flags(flags.warnings, remarks);
  return remarks.empty() ? std::nullopt : std::optional(std::move(remarks.front()));
}

}  // namespace glyphcc
