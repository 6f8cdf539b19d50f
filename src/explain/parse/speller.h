// The "did you mean" suggestions for the undeclared names in Clang's parse.
#pragma once

#include <map>
#include <set>
#include <string>

#include <clang/Sema/ExternalSemaSource.h>

namespace glyphcc {

/// Hears of each name that Clang does not find, and looks for the nearest that is visible there. It corrects
/// nothing, so Clang goes on as it would have.
class Speller : public clang::ExternalSemaSource {
 public:
  void InitializeSema(clang::Sema& sema) override { sema_ = &sema; }

  clang::TypoCorrection CorrectTypo(const clang::DeclarationNameInfo& typo, int kind, clang::Scope* scope,
                                    clang::CXXScopeSpec* qualifier,
                                    clang::CorrectionCandidateCallback& filter, clang::DeclContext* members,
                                    bool entering, const clang::ObjCObjectPointerType* unused) override;

  /// For a name after `.` or `->`, where Clang does not ask for a correction.
  void search_members(std::string_view typo, clang::SourceLocation where, clang::DeclContext& members);

  /// For a name in the scope that is being parsed, where Clang has not asked either.
  void search_scope(std::string_view typo, clang::SourceLocation where);

  /// By the place of each name that was not found. The suggestion may be empty.
  std::map<clang::SourceLocation, std::string> suggestions;
  std::set<std::string> names_in_preamble;  ///< Those of them that some header of the preamble spells.

 private:
  void search(std::string_view typo, clang::SourceLocation where, int kind, clang::Scope* scope,
              clang::DeclContext* members);

  clang::Sema* sema_ = nullptr;
};

}  // namespace glyphcc
