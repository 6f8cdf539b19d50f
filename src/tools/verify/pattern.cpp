// Matches the text of an expectation.
#include "tools/verify/pattern.h"

#include <algorithm>

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include "base/strings.h"

namespace glyphcc {

Result<Pattern> Pattern::create(std::string_view text, bool has_regex) {
  Pattern pattern;
  pattern.text_ = text;
  if (!has_regex) return pattern;
  if (!contains(text, "{{")) return Error{"this has no regular expression; put one between inner {{ and }}"};
  std::string expression;
  for (size_t open = text.find("{{"); open != std::string_view::npos; open = text.find("{{")) {
    size_t close = text.find("}}", open + 2);
    if (close == std::string_view::npos) return Error{"no }} closes this regular expression"};
    const std::string_view inner = text.substr(open + 2, close - open - 2);
    // In `{{a{2}}}`, the first closing brace belongs to the count.
    if (std::ranges::count(inner, '{') > std::ranges::count(inner, '}') &&
        text.substr(close).starts_with("}}}"))
      ++close;
    expression +=
        concat(llvm::Regex::escape(text.substr(0, open)), '(', text.substr(open + 2, close - open - 2), ')');
    text.remove_prefix(close + 2);
  }
  pattern.regex_ =
      std::make_shared<llvm::Regex>(expression + llvm::Regex::escape(text), llvm::Regex::Newline);
  if (std::string fault; !pattern.regex_->isValid(fault))
    return Error{concat("this regular expression is not valid: ", fault)};
  return pattern;
}

size_t Pattern::count(std::string_view subject, size_t most) const {
  size_t found = 0;
  llvm::SmallVector<llvm::StringRef> groups;
  for (size_t from = 0; found < most && from <= subject.size(); ++found) {
    const std::string_view rest = subject.substr(from);
    if (regex_ ? !regex_->match(rest, &groups) : !contains(rest, text_)) break;
    const size_t end = regex_ ? groups.front().end() - rest.data() : rest.find(text_) + text_.size();
    from += std::max<size_t>(end, 1);
  }
  return found;
}

std::string squeeze_blanks(std::string_view text) {
  std::string out;
  for (const char c : text) {
    const bool blank = c == ' ' || c == '\t';
    if (!blank || !out.ends_with(' ')) out += blank ? ' ' : c;
  }
  return out;
}

}  // namespace glyphcc
