// NVRTC looks for a header in memory, then beside the file that has it in quotes, then in each `-I` folder.
#include "compilers/nvrtc/header_cache/survey.h"

#include <algorithm>

#include "os/paths.h"
#include "source/normalize.h"
#include "source/tokens.h"
#include "text/decode.h"

namespace glyphcc {

Survey::Survey(const CompileRequest& request, const CallOptions& options, const Snapshot& done,
               const Strings& seen)
    : request_(request), options_(options), seen_(seen.begin(), seen.end()) {
  for (const Snapshot::Entry& entry : done.entries) tried_.insert(absolute_path(entry.path));
}

void Survey::find(const std::string& name, const std::string& folder) {
  const auto header = std::ranges::find(request_.headers, name, &NamedText::name);
  if (header != request_.headers.end()) {
    if (seen_.insert(name).second) waiting_.push_back(*header);
    return;
  }
  Strings folders = options_.folders;
  if (!folder.empty()) folders.insert(folders.begin(), folder);
  const auto holder =
      std::ranges::find_if(folders, [&](const auto& one) { return is_file(join_path(one, name)); });
  const std::string path = holder == folders.end() ? "" : absolute_path(join_path(*holder, name));
  if (path.empty() || !tried_.insert(path).second) return;
  if (auto text = read_text(path, {})) waiting_.push_back({path, std::move(*text)});
}

void Survey::note_macros(const std::string& text) {
  std::unordered_set<std::string_view> wanted;
  for (const MovableMacro& macro : options_.movable) {
    if (!seen_.contains(macro.name) && contains(text, macro.name)) wanted.insert(macro.name);
  }
  if (wanted.empty()) return;
  Lexer lexer(text);  // A comment does not count.
  for (Token token = lexer.next(); token.kind != Token::Kind::end; token = lexer.next()) {
    if (wanted.contains(token.range.in(text))) seen_.emplace(token.range.in(text));
  }
}

uint64_t Survey::follow(const StartStep& step) {
  const auto folder_of = [](const std::string& path) { return join_path(".", parent_path(path)); };
  note_macros(step.directives);
  for (const std::string& name : step.headers)
    find(name, step.end == 0 ? "." : folder_of(request_.main.name));
  uint64_t bytes = 0;
  while (!waiting_.empty()) {
    const NamedText header = std::move(waiting_.back());
    waiting_.pop_back();
    bytes += header.text.size();
    note_macros(header.text);
    for (const Include& include : normalize(header.text, {.mapping = Mapping::drop}).includes) {
      if (include.reach != Reach::never && !include.name.empty())
        find(include.name, include.angled ? "" : folder_of(header.name));
    }
  }
  return bytes;
}

}  // namespace glyphcc
