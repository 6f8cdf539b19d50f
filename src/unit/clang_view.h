// Runs Clang on a translation unit, through a virtual file system that holds the user's files.
#pragma once

#include <deque>
#include <memory>
#include <optional>

#include <clang/Basic/SourceLocation.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "unit/loader.h"

namespace clang {
class DiagnosticConsumer;
class FrontendAction;
class Preprocessor;
class SourceManager;
}  // namespace clang

namespace glyphcc {

/// Whether the toolkit's folders are on Clang's search path. `with_hosts` adds Clang's own headers and the
/// host's.
enum class ToolkitHeaders { shown, hidden, with_hosts };

/// The user's files as Clang is shown them: decoded, in the user's own spelling, and loaded on
/// demand. A directive that the loader has resolved names its file outright, so Clang searches only for the
/// names that macros make, and for those in the toolkit's headers.
class ClangView {
 public:
  explicit ClangView(Loader& loader, ToolkitHeaders toolkit = ToolkitHeaders::shown)
      : loader_(loader), toolkit_(toolkit) {}

  /// Runs `action` through libTooling on the main file. `arguments` are for `clang -cc1`.
  void run(std::unique_ptr<clang::FrontendAction> action, Strings arguments,
           clang::DiagnosticConsumer& diagnostics);

  /// Replaces Clang's own macros by the command line's and the environment's, then `more`.
  void set_predefines(clang::Preprocessor& preprocessor, std::string_view more = {}) const;

  /// Keeps Clang's own macros, and adds the command line's macros, then `more`, then the forced includes.
  void add_options_to_predefines(clang::Preprocessor& preprocessor, std::string_view more) const;

  /// Whether `path` is one that only Clang knows, and not that of a file on disk.
  [[nodiscard]] static bool is_made_up(std::string_view path);

  /// The index of the unit's file that `id` is an inclusion of.
  [[nodiscard]] static std::optional<FileIndex> file_of(const clang::SourceManager& sources,
                                                        clang::FileID id);

  /// The directive that has led to `id`.
  [[nodiscard]] static clang::SourceLocation included_at(const clang::SourceManager& sources,
                                                         clang::FileID id);

  /// Where a file location is, if it is in one of the unit's files.
  [[nodiscard]] std::optional<Position> position(const clang::SourceManager& sources,
                                                 clang::SourceLocation where) const;

  /// The text that Clang reads for a file.
  const std::string& text(FileIndex file);

  /// Whether that text has been asked for.
  [[nodiscard]] bool was_opened(FileIndex file) const { return texts_.has(file) && texts_[file]; }

  /// Shows Clang only the first bytes of the main file's text.
  void cut_main_file(size_t size);

  [[nodiscard]] Loader& loader() const { return loader_; }

  Strings host_folders;            ///< For `ToolkitHeaders::with_hosts`.
  std::string precompiled_header;  ///< One more file on disk that Clang may read.

 private:
  [[nodiscard]] std::string includes_of(File::Role role) const;

  Loader& loader_;
  ToolkitHeaders toolkit_;
  IndexedBy<FileIndex, std::deque<std::optional<Rewritten>>> texts_;
};

}  // namespace glyphcc
