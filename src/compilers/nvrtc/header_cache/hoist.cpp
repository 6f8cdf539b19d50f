// A header is followed only through its guard and its includes. Anything else may change what comes next.
#include "compilers/nvrtc/header_cache/hoist.h"

#include <algorithm>

#include "compilers/nvrtc/header_cache/start.h"
#include "source/directives.h"

namespace glyphcc {
namespace {

std::string_view operands_in(const Line& line, std::string_view text) {
  const auto operands = line.operands();
  return operands.empty() ? ""
                          : SourceRange{operands.front().range.begin, operands.back().range.end}.in(text);
}

const NamedText* quoted_header(std::string_view operand, const CompileRequest& request) {
  if (operand.size() < 2 || !operand.starts_with('"')) return nullptr;
  const auto found =
      std::ranges::find(request.headers, operand.substr(1, operand.size() - 2), &NamedText::name);
  return found == request.headers.end() ? nullptr : &*found;
}

std::string opening_includes(const NamedText& header, const CompileRequest& request, int depth) {
  constexpr int deepest = 8;
  std::string includes, guard;
  bool is_guard_defined = false;
  for (LineReader reader(header.text); const Line* line = reader.next();) {
    const std::string_view operand = operands_in(*line, header.text);
    if (line->directive == "line" || (line->directive == "pragma" && operand == "once")) continue;
    if (line->directive == "ifndef" && guard.empty() && includes.empty()) {
      guard = operand;
    } else if (!guard.empty() && !is_guard_defined) {
      if (line->directive != "define" || operand != guard) break;
      is_guard_defined = true;
    } else if (line->directive == "include" && operand.starts_with('<')) {
      includes += concat("#include ", operand, '\n');
    } else {
      const NamedText* inner = line->directive == "include" ? quoted_header(operand, request) : nullptr;
      if (inner && depth < deepest) includes += opening_includes(*inner, request, depth + 1);
      break;
    }
  }
  if (guard.empty() || includes.empty()) return includes;
  return concat("#ifndef ", guard, "\n#define ", guard, '\n', includes, "#undef ", guard, "\n#endif\n");
}

}  // namespace

std::optional<CompileRequest> with_includes_hoisted(CompileRequest request) {
  const std::string text = request.main.text;
  const size_t start_end = read_start(text).back().end;
  int depth = 0;
  for (LineReader reader(text); const Line* line = reader.next();) {
    const size_t at = line->tokens.front().range.begin.value();
    if (at >= start_end) break;
    depth += line->nesting();
    const NamedText* header =
        line->directive == "include" ? quoted_header(operands_in(*line, text), request) : nullptr;
    if (!header) continue;
    const std::string includes = opening_includes(*header, request, 0);
    if (includes.empty() || depth != 0 || (at > 0 && text[at - 1] != '\n')) break;
    const auto number = std::ranges::count(std::string_view(text).substr(0, at), '\n') + 1;
    request.main.text.insert(at, concat(includes, "#line ", number, '\n'));
    return request;
  }
  return std::nullopt;
}

}  // namespace glyphcc
