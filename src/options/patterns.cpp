// A pattern is matched part by part, so that only `**` crosses folders.
#include "options/patterns.h"

#include <span>

#include "os/paths.h"

namespace glyphcc {
namespace {

bool matches_whole(std::span<const std::string_view> parts, std::string_view pattern) {
  const bool is_anchored = contains(pattern, "/");
  if (!consume(pattern, "./")) consume(pattern, "/");
  if (!is_anchored) return matches_glob(parts.back(), pattern);
  std::vector<std::string_view> globs = split(pattern, '/');
  if (!globs.empty() && globs.back() == "**") globs.emplace_back("*");  // All in a folder, but not itself.

  std::vector<bool> reached(parts.size() + 1);  // Whether the globs so far match so many parts.
  reached[0] = true;
  for (const std::string_view glob : globs) {
    std::vector<bool> next(reached.size());
    next[0] = glob == "**" && reached[0];
    for (size_t count = 1; count < next.size(); ++count) {
      next[count] = glob == "**" ? reached[count] || next[count - 1]
                                 : reached[count - 1] && matches_glob(parts[count - 1], glob);
    }
    reached = std::move(next);
  }
  return reached.back();
}

}  // namespace

bool matches_patterns(std::string_view path, std::string_view folder, const Strings& patterns) {
  const std::string absolute = absolute_path(path);
  if (!is_within(absolute, folder)) return false;
  const std::string relative = relative_path(absolute, folder);
  const std::vector<std::string_view> parts = split(relative, '/');
  // The last pattern that matches decides, and nothing comes back from a folder that is left out.
  for (size_t count = 1; count <= parts.size(); ++count) {
    bool is_left_out = false;
    for (std::string_view pattern : patterns) {
      const bool is_exception = consume(pattern, "!");
      const bool needs_folder = pattern.ends_with('/');
      if (needs_folder) pattern.remove_suffix(1);
      if (matches_whole(std::span(parts).first(count), pattern) &&
          (!needs_folder || count < parts.size() || is_folder(absolute)))
        is_left_out = !is_exception;
    }
    if (is_left_out) return true;
  }
  return false;
}

}  // namespace glyphcc
