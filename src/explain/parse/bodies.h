// Shortens Clang's parse by skipping function bodies.
#pragma once

#include <memory>

#include <clang/AST/ASTConsumer.h>

#include "explain/parse/request.h"
#include "unit/clang_view.h"

namespace glyphcc {

/// A consumer that has Clang skip the function bodies in which no error is wanted: those of the toolkit and
/// the host, and those that a `change` to `open_file` cannot affect. `view` and `change` must outlive it.
std::unique_ptr<clang::ASTConsumer> make_body_skipper(const ClangView& view,
                                                      std::optional<FileIndex> open_file,
                                                      const Change* change);

}  // namespace glyphcc
