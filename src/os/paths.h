// Paths are UTF-8. On Windows they may have either slash, and those that are made here have `/`.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/strings.h"

namespace glyphcc {

bool is_absolute(std::string_view path);

/// Whether it has a slash, and so is no name to be searched for.
bool names_folder(std::string_view path);

/// Whether two paths are the same without a look at the disk. Windows minds neither case nor the kind of
/// slash.
bool is_same_spelling(std::string_view a, std::string_view b);

/// For a library that opens files with `fopen`, which on Windows takes the system's code page.
std::string for_narrow_interface(const std::string& path);

/// `path` as seen from `folder`. An absolute `path` or an empty `folder` leaves it as it is.
std::string join_path(std::string_view folder, std::string_view path);

/// The folder part, which is empty for a bare file name and for a root.
std::string parent_path(std::string_view path);
std::string file_name(std::string_view path);

/// The extension with its dot, or nothing.
std::string extension(std::string_view path);

std::string without_extension(std::string_view path);

/// An absolute path without `.` and `..`, formed without following links.
std::string absolute_path(std::string_view path);

/// The path with every link resolved, as far as it exists.
std::string real_path(std::string_view path);

/// What a link says, without following it; nothing if it is no link.
std::string link_target(const std::string& path);

/// Where a chain of links ends, whether or not anything is there.
std::string last_link_target(std::string_view link);

/// The way from the folder `base` to `path`; both must be absolute.
std::string relative_path(std::string_view path, std::string_view base);

/// Whether `path` is `folder` or lies below it, going by their spelling.
bool is_within(std::string_view path, std::string_view folder);

bool is_within_any(std::string_view path, const auto& folders) {
  return std::ranges::any_of(folders, [&](std::string_view folder) { return is_within(path, folder); });
}

/// Whether one part of a path matches a shell's pattern.
bool matches_glob(std::string_view name, std::string_view glob);

bool is_file(std::string_view path);
bool is_folder(std::string_view path);

/// The names in a folder, sorted; none if it cannot be read.
Strings list_folder(std::string_view folder);

/// The program that a shell would run for `name`, or nothing.
std::string find_program(std::string_view name);

/// The running executable.
std::string own_executable();

/// An environment variable, or nothing.
std::string environment(const char* name);

/// All of the environment, as `NAME=value`.
Strings environment_entries();

}  // namespace glyphcc
