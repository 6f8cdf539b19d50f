// File input with a limit on size, and atomic file output.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include <glyphcc/result.h>

#include "os/scratch.h"

namespace glyphcc {

/// Reads a file, a pipe, or standard input for `-`. More than `limit` bytes is a `source_error`
/// that names `--max-file-size`, found without reading them all.
Result<std::string> read_file(std::string_view path, uint64_t limit = std::numeric_limits<uint64_t>::max());

/// Writes a new file beside `path` and renames it, so that no reader sees half of it and a failure
/// leaves the earlier one. A link is followed, a device or pipe is written to, and `-` is standard
/// output. Without `permissions`, those of the earlier file are kept.
///
/// It asks no questions. A path that the user has chosen is written through a `WriteGuard`.
Result<> write_file(std::string_view path, std::string_view bytes, std::optional<unsigned> permissions = {});

/// The same for a caller that has just seen a regular file at `path` itself, or nothing.
Result<> write_regular_file(const std::string& path, std::string_view bytes, unsigned permissions);

/// The open file that a path such as `-` or `/dev/stderr` stands for.
std::optional<int> output_stream(std::string_view path);

/// Whether `name` is that of a new file which an interrupted `write_file` left behind.
bool is_unfinished_file(std::string_view name);

Result<> create_folders(std::string_view path, unsigned permissions = 0777);

}  // namespace glyphcc
