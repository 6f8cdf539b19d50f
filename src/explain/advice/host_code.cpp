// NVRTC gives an error for each host function and variable, and more for all that they use.
#include <algorithm>
#include <map>

#include "explain/translate.h"
#include "source/code.h"

namespace glyphcc {
namespace {

bool is_refusal(const Located& one) {
  return one.found && one.diagnostic.severity == Severity::error && one.kind == ErrorKind::host_code;
}

/// What NVRTC has refused.
struct Refused {
  std::string name;
  std::optional<Position> start;  ///< For a function that lacks only `__device__`: where that would go.
};

Refused study(const Located& error, const std::vector<Located>& all, const Code& code,
              const Locator& locator) {
  const auto [file, offset] = error.found->position;
  const std::string& text = locator.unit().files[file].text;
  const Place place = locator.place(*error.found);
  Refused refused{std::string(text_from(text, offset).substr(0, place.end_column - place.column))};
  if (!contains(error.diagnostic.message, "without execution space") || !error.found->has_column ||
      refused.name == "main" || looks_like_macro(refused.name))
    return refused;
  const SourceRange function = {code.function_start(offset), code.function_body(offset).end};
  const bool has_other_error = std::ranges::any_of(all, [&](const Located& one) {
    return one.found && one.diagnostic.severity == Severity::error && !is_refusal(one) &&
           one.found->position.file == file && function.contains(one.found->position.offset);
  });
  if (!has_other_error && !contains(function.in(text), "<<<")) refused.start = Position{file, function.begin};
  return refused;
}

}  // namespace

std::vector<Located> with_host_code_folded(std::vector<Located> all, const Locator& locator,
                                           std::string_view cure) {
  // A declaration that is broken, or that follows a broken one, only looks like host code.
  const std::vector<Located> said = all;
  std::erase_if(all, [&](const Located& one) {
    return is_refusal(one) && std::ranges::any_of(said, [&](const Located& fault) {
             if (!fault.found || fault.diagnostic.severity != Severity::error ||
                 fault.found->position.file != one.found->position.file)
               return false;
             const bool is_before = fault.found->position <= one.found->position;
             const bool is_on_line =
                 fault.diagnostic.place.physical_line == one.diagnostic.place.physical_line;
             const bool is_broken =
                 is_of_syntax(fault.kind) ||
                 (is_on_line && contains(fault.diagnostic.message, "no storage class or type"));
             return is_broken && (is_before || is_on_line) &&
                    std::ranges::none_of(said, [&](const Located& cause) {
                      return cause.found && is_refusal(cause) &&
                             cause.diagnostic.place.physical_line < fault.diagnostic.place.physical_line;
                    });
           });
  });
  const auto first = std::ranges::find_if(all, is_refusal);
  if (first == all.end()) return all;
  std::vector<Refused> refused;
  for (const Located& one : all) {
    if (is_refusal(one)) refused.push_back(study(one, all, locator.code(one.found->position.file), locator));
  }
  const auto is_header = [](const Located& one) {
    return one.diagnostic.name == info(Check::host_header).name;
  };
  const bool only_helpers =
      std::ranges::none_of(all, is_header) &&
      std::ranges::all_of(refused, [](const Refused& one) { return one.start.has_value(); });
  if (!only_helpers) refused.resize(1);

  Located folded = *first;
  folded.kind = ErrorKind::other;
  Diagnostic& error = folded.diagnostic;
  const Refused& subject = refused.front();
  const std::string what = subject.name.empty() ? "this" : concat("'", subject.name, "'");
  error.name = info(Check::host_code).name;
  error.notes.clear();
  error.message = subject.start
                      ? concat(what, " has no __device__, so it is host code, which NVRTC cannot compile; ",
                               only_helpers ? "add __device__" : "add that if kernels call it", ", or ", cure)
                      : concat(what, " is host code, which NVRTC cannot compile; ", cure);
  for (const Refused& helper : refused) {
    if (!helper.start) continue;
    const Place place = locator.place(helper.start->file, {helper.start->offset, helper.start->offset});
    if (helper.start->file == folded.found->position.file) error.fixes.push_back({place, "__device__ "});
    if (&helper != &subject) error.notes.push_back({place, concat("'", helper.name, "' needs it too")});
  }
  // Once host code has been misread, no other message can be trusted.
  if (!only_helpers) return {std::move(folded)};
  *first = std::move(folded);
  std::erase_if(all, [](const Located& one) { return is_refusal(one) || one.kind == ErrorKind::host_call; });
  return all;
}

}  // namespace glyphcc
