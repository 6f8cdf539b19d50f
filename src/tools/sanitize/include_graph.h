// How the files of a tree include one another. Each is read once, however many others include it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "unit/unit.h"

namespace glyphcc {

struct TreeFile {
  std::string path;    ///< As the user would write it.
  std::string within;  ///< From the top of the tree.
  bool is_excluded = false;
  bool is_sanitized = false;  ///< Otherwise it is copied as it is.
};

struct Directive {
  SourceOffset offset;
  Strings words;  ///< Its tokens after the `#`, of which there is at least one. Names are UTF-8 in NFC.

  [[nodiscard]] bool defines() const { return words[0] == "define" && words.size() > 1; }
  [[nodiscard]] bool tests() const { return words[0].starts_with("if") || words[0].starts_with("elif"); }
};

/// The includes of every branch, as a compiler will follow them in the tree's copy.
struct IncludeGraph {
  struct Edge {
    size_t to = 0;
    const Include* include = nullptr;  ///< Null for `-include`.
  };

  /// A file of the tree has two nodes if a path such as `../src/a.h` leads from the copy back to the source.
  struct Node {
    FileIndex file;
    std::optional<size_t> copy_of;  ///< The `TreeFile`; nothing if the compiler reads it outside the copy.
    std::vector<Edge> edges;
    std::vector<size_t> includers;
    std::vector<const Include*> unseen;  ///< Those whose header was not found, or cannot be told.
  };

  /// Whether each node is in some set.
  using Marks = std::vector<bool>;

  /// The `marked` nodes and all that include them, or that they include, at any depth.
  [[nodiscard]] Marks with_includers(Marks marked) const;
  [[nodiscard]] Marks with_included(Marks marked) const;

  [[nodiscard]] Marks mark(const std::function<bool(const Node&)>& is_wanted) const;

  Unit unit;  ///< All the files, after an empty main file. Its names have been checked as if it were one.
  PerFile<std::vector<Directive>> directives;
  std::vector<Node> nodes;
  std::vector<std::optional<size_t>> roots;  ///< The node of each root that could be read, in their order.
};

/// Reads `roots`, which are indices into `files`, and all that they may include under `flags`.
Result<IncludeGraph> read_includes(const std::vector<TreeFile>& files, const std::vector<size_t>& roots,
                                   Flags flags);

}  // namespace glyphcc
