// Reads static libraries in the `ar` format.
#pragma once

#include <string_view>
#include <vector>

#include <glyphcc/result.h>

namespace glyphcc {

/// Whether the bytes start as an `ar` archive does, thin or not.
bool has_archive_magic(std::string_view bytes);

/// The contents of each member of a GNU `ar` archive, the index and the table of names among them.
/// A thin archive is an error, since its members are other files.
Result<std::vector<std::string_view>> archive_members(std::string_view bytes);

}  // namespace glyphcc
