// Follows the line markers in a preprocessor's output.
#include "explain/line_markers.h"

#include "base/strings.h"
#include "source/literals.h"

namespace glyphcc {

bool is_line_marker(std::string_view line) {
  return (consume(line, "# ") || consume(line, "#line ")) && consume_number(line);
}

void for_each_marked_line(std::string_view text,
                          const std::function<void(const std::string&, uint32_t, std::string_view)>& visit) {
  std::string file;
  uint32_t number = 1;
  for (std::string_view line : split(text, '\n')) {
    if (!is_line_marker(line)) {
      visit(file, number++, line);
      continue;
    }
    line.remove_prefix(line.find(' ') + 1);
    number = consume_number(line).value_or(0);
    if (consume(line, " \"")) file = narrow_value({.body = line.substr(0, line.rfind('"'))});
  }
}

}  // namespace glyphcc
