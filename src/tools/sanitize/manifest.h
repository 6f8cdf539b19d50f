// The manifest of a sanitized tree, `.glyphcc-manifest.json`.
#pragma once

#include <map>
#include <string>

#include <glyphcc/result.h>

#include "options/sources.h"
#include "text/mangling.h"

namespace glyphcc {

/// The `Ledger` of what has been written since the manifest was. It lasts as long as a run, unless that is
/// killed.
constexpr std::string_view ledger_name = ".glyphcc-pending";

/// What glyphcc has written in a sanitized tree, and from where. docs/formats.md describes the file.
struct Manifest {
  struct Entry {
    enum class Kind { file, folder, link };
    Kind kind = Kind::file;
    std::string digest;  ///< Of a file's bytes, or a link's target. Empty until one has been written.
    std::string charset;
  };
  std::string source;  ///< The way from the tree to its source.
  Style style = Style::mangled;
  NameTable names;
  std::map<std::string, Entry> entries;  ///< By their paths within the tree.
};

bool is_sanitized_tree(const std::string& folder);

/// No entry of the result leads out of the tree.
Result<Manifest> read_manifest(const std::string& tree);

/// Leaves the file alone if it would not change.
Result<> write_manifest(const std::string& tree, const Manifest& manifest);

}  // namespace glyphcc
