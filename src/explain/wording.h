// What kind of fault a message is about, in the words of NVRTC and nvcc, GCC and Clang.
#pragma once

#include <string_view>

#include "base/strings.h"

namespace glyphcc {

constexpr std::string_view suggestion_lead = "; did you mean";

constexpr std::string_view without_suggestion(std::string_view message) {
  return message.substr(0, message.find(suggestion_lead));
}

inline bool says_any(std::string_view message, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return contains(message, phrase); });
}

inline bool is_about_unended_macro_call(std::string_view message) {
  return says_any(
      message, {"improperly terminated macro", "unterminated argument list", "unterminated function-like"});
}

inline bool is_about_syntax(std::string_view message) {
  return message.starts_with("expected") || is_about_unended_macro_call(message) ||
         says_any(message, {"parsing restarts here", "extra text after", "extraneous",
                            "missing closing quote", "missing terminating"});
}

inline bool is_about_undeclared_name(std::string_view message) {
  return without_suggestion(message).ends_with("is undefined") ||
         says_any(message,
                  {"was not declared", "has not been declared", "undeclared", "does not name a",
                   "unknown type name", "is not a template", "no template named", "is not a type name"});
}

inline bool is_about_unknown_name(std::string_view message) {
  return is_about_undeclared_name(message) ||
         says_any(message,
                  {"has no member", "has no field", "is not a member", "no member named", "no type named"});
}

inline bool is_about_host_call(std::string_view message) {
  return says_any(message, {"calling a __host__ function", "is undefined in device code"});
}

inline bool is_about_missing_header(std::string_view message) {
  return contains(message, "open source file") || message.ends_with("file not found") ||
         message.ends_with("No such file or directory");
}

/// The name in `cannot open source file "name"`, or nothing.
inline std::string_view missing_header(std::string_view message) {
  const size_t open = message.find("open source file \"");
  if (open == std::string_view::npos) return {};
  message.remove_prefix(message.find('"', open) + 1);
  return message.substr(0, message.find('"'));
}

}  // namespace glyphcc
