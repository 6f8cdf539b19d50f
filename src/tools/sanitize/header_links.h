// Keeps non-ASCII file names out of the `#include` directives of a sanitized tree.
#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "text/source_map.h"
#include "tools/sanitize/listing.h"

namespace glyphcc {

/// Lets `données.h` be included as `donn_u00E9es.h`, a link to it.
class HeaderLinks {
 public:
  /// `entries` must outlive it.
  explicit HeaderLinks(const std::vector<TreeEntry>& entries);

  /// Turns the header names of one file into ASCII, and drops those that must stay as they are: a name with a
  /// part that the tree does not have, or whose ASCII spelling the tree has for something else.
  void rename(std::vector<Replacement>& names);

  /// The links that the new names need.
  [[nodiscard]] std::vector<TreeEntry> needed() const;

  /// The same for a system with no links: folders, and files whose `target` is the path of what they copy.
  [[nodiscard]] std::vector<TreeEntry> needed_as_copies() const;

 private:
  const std::vector<TreeEntry>& entries_;
  std::unordered_map<std::string, std::string>
      meanings_;  ///< Of each ASCII spelling; empty if it has several.
  std::unordered_set<std::string> paths_, used_;
};

}  // namespace glyphcc
