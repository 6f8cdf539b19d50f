// Tells which file and line each line of preprocessed text has come from.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace glyphcc {

/// Whether `line` is `# 12 "file"`, as a preprocessor writes it.
bool is_line_marker(std::string_view line);

/// Calls `visit(file, number, line)` for each line of a preprocessor's output but its line markers, with
/// the place that those give it. `line` is a part of `text`.
void for_each_marked_line(std::string_view text,
                          const std::function<void(const std::string&, uint32_t, std::string_view)>& visit);

}  // namespace glyphcc
