// Chooses the function bodies that Clang may skip.
#include "explain/parse/bodies.h"

#include <algorithm>

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceManager.h>

#include "source/code.h"
#include "text/lines.h"

namespace glyphcc {
namespace {

/// Clang asks in the order of the text, and never for a body that its callers need, such as a `constexpr`
/// one.
class BodySkipper : public clang::ASTConsumer {
 public:
  BodySkipper(const ClangView& view, std::optional<FileIndex> open_file, const Change* change)
      : view_(view), open_file_(open_file), change_(open_file ? change : nullptr) {
    if (!change_) return;
    const std::string& text = view.loader().files[*open_file].text;
    code_.emplace(text);
    lines_.emplace(text);
  }

  // A message would name a lambda by the made-up path of its file.
  void Initialize(clang::ASTContext& context) override {
    clang::PrintingPolicy policy = context.getPrintingPolicy();
    policy.AnonymousTagLocations = false;
    context.setPrintingPolicy(policy);
  }

  bool shouldSkipFunctionBody(clang::Decl* decl) override {
    const clang::FunctionDecl* function = decl->getAsFunction();
    // Whether a type may be `__shared__` depends on these bodies.
    if (!function || llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(function)) return false;
    const clang::SourceManager& sources = decl->getASTContext().getSourceManager();
    const auto name = view_.position(sources, sources.getExpansionLoc(decl->getLocation()));
    if (!name) return true;
    // The changed code may instantiate a template, and a local class is a part of its function.
    if (!change_ || function->isTemplated() || function->getParentFunctionOrMethod(/*LexicalParent=*/true))
      return false;
    if (name->file != open_file_) return has_passed_change_;
    if (decl->getLocation().isMacroID()) return false;

    const SourceRange body = code_->function_body(name->offset);
    const uint32_t first = lines_->line_of(body.begin);
    const uint32_t last = lines_->line_of(body.end);
    if (first < change_->first_line && change_->last_line < last) {
      has_passed_change_ = change_->is_local;
      return false;
    }
    const auto is_inside = [&](uint32_t line) { return first <= line && line <= last; };
    if (std::ranges::any_of(change_->lines_to_parse, is_inside)) return false;
    // A body in a class sees the members that follow it.
    return has_passed_change_ ||
           (last < change_->first_line && !function->getLexicalDeclContext()->isRecord());
  }

 private:
  const ClangView& view_;
  std::optional<FileIndex> open_file_;
  const Change* change_;
  std::optional<Code> code_;
  std::optional<SourceLines> lines_;
  bool has_passed_change_ = false;  ///< It lay within one body, where nothing outside can see it.
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> make_body_skipper(const ClangView& view,
                                                      std::optional<FileIndex> open_file,
                                                      const Change* change) {
  return std::make_unique<BodySkipper>(view, open_file, change);
}

}  // namespace glyphcc
