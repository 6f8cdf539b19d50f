// A preamble is the directives with which the main file starts, and all that they include, parsed once.
//
// It is kept on disk, and not in a worker. So it takes no memory, one worker can build it while another
// checks the edits, and it outlives a worker that crashes.
#pragma once

#include <clang/AST/ASTConsumer.h>

#include "explain/parse/explanation.h"
#include "explain/parse/request.h"
#include "unit/clang_view.h"

namespace glyphcc {

struct Preamble {
  /// One of the user's headers that it has read.
  struct Header {
    FileIndex file;
    std::string path;
    std::optional<size_t> resume;  ///< As in `HeaderSearch`.
    std::string digest;            ///< Of the text that Clang read.
  };

  std::string key;
  std::string path;  ///< Of Clang's precompiled header.
  Strings host_folders;
  std::vector<Header> headers;
  std::vector<Explanation> explanations;
  bool has_errors = false;  ///< In any header, also those that have no explanations.
  bool lacks_header = false;
};

/// The part of the main file's text that a preamble can stand for. It ends before the way to `open_file`.
struct PreambleBounds {
  uint32_t size = 0;
  bool ends_line = true;
};
PreambleBounds preamble_bounds(ClangView& view, std::optional<FileIndex> open_file);

/// All that a preamble depends on, but for the text of the user's headers.
std::string preamble_key(ClangView& view, const CompilerTraits& compiler, const Strings& arguments,
                         PreambleBounds bounds);

/// Goes before the writer of a preamble. It leaves out what each later parse would load only to check it at
/// the end of the unit, which for CUDA's headers takes five times as long as the rest of that parse.
std::unique_ptr<clang::ASTConsumer> make_preamble_trimmer();

/// The user's headers that Clang has been shown.
std::vector<Preamble::Header> headers_read(ClangView& view);

/// The preamble in `folder`, if it has this key and none of its headers has changed.
std::optional<Preamble> load_preamble(const std::string& folder, std::string_view key, ClangView& view);

/// A path in `folder` for a precompiled header that is about to be built.
Result<std::string> new_preamble_path(const std::string& folder);

/// Makes `preamble` the one in `folder`, and removes the one before it.
Result<> save_preamble(const std::string& folder, const Preamble& preamble);

}  // namespace glyphcc
