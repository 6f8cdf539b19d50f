// Parses JSON that other programs have written.
#include "text/json.h"

#include <algorithm>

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

}  // namespace

llvm::Expected<llvm::json::Value> read_json(std::string_view text) {
  return llvm::json::parse(join_surrogates(text));
}

}  // namespace glyphcc
