// Parses JSON that other programs have written.
#include "text/json.h"

#include <algorithm>

#include "base/strings.h"
#include "text/unicode.h"

namespace glyphcc {
namespace {

/// Writes each escaped pair of surrogates as UTF-8. LLVM 22's parser joins the two with an "or" where it
/// must add, and so reads U+20BB7 as U+10BB7.
std::string join_surrogates(std::string_view text) {
  const auto unit = [&](size_t at) {
    unsigned value = 0;
    const llvm::StringRef escape = llvm::StringRef(text).substr(at, 6);
    return escape.size() == 6 && escape.starts_with("\\u") && !escape.drop_front(2).getAsInteger(16, value)
               ? value
               : 0;
  };
  std::string out;
  size_t copied = 0;
  for (size_t at = text.find('\\'); at != std::string_view::npos;
       at = text.find('\\', std::max(at + 2, copied))) {
    if ((unit(at) & 0xFC00) != 0xD800 || (unit(at + 6) & 0xFC00) != 0xDC00) continue;
    out += text.substr(copied, at - copied);
    append_utf8(out, 0x10000 + ((unit(at) & 0x3FF) << 10) + (unit(at + 6) & 0x3FF));
    copied = at + 12;
  }
  return out.append(text.substr(copied));
}

bool nests_deeper(std::string_view text, int limit) {
  int depth = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size() && depth <= limit; ++at) {
    const char c = text[at];
    if (c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (!in_string) depth += static_cast<int>(c == '[' || c == '{') - static_cast<int>(c == ']' || c == '}');
  }
  return depth > limit;
}

}  // namespace

Result<llvm::json::Value> read_json(std::string_view text) {
  constexpr int deepest = 200;
  if (nests_deeper(text, deepest)) return Error{concat("the JSON is nested more than ", deepest, " deep")};
  auto value = llvm::json::parse(join_surrogates(text));
  if (!value) return Error{"it is not JSON: " + llvm::toString(value.takeError())};
  return std::move(*value);
}

}  // namespace glyphcc
