// Which files count as sources, and which of them a folder on the command line stands for.
#pragma once

#include <string>
#include <string_view>

#include <glyphcc/result.h>

#include "options/project.h"

namespace glyphcc {

/// A folder that has this file is a sanitized copy.
constexpr std::string_view manifest_name = ".glyphcc-manifest.json";

enum class SourceKind { none, kernel, host, header };

/// By the extension: `.cu` and `.cl` are kernels, `.c` and `.cpp` host code, `.cuh` and `.h` headers.
SourceKind source_kind(std::string_view path);

/// A script or a notebook, in which kernels may be written.
bool is_python(std::string_view path);

enum class FolderSearch {
  sources,
  sources_and_python,  ///< Python's environments are left out.
  readable_sources,    ///< A folder that cannot be read is no error.
};

/// The sources below a folder, sorted. Hidden folders, CMake's own files, sanitized copies and what the
/// project's settings exclude are left out, and a folder that links lead to twice is read once.
Result<Strings> find_sources(const std::string& folder, Project& project,
                             FolderSearch search = FolderSearch::sources);

}  // namespace glyphcc
