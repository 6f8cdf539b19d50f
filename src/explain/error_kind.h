// What kind of fault a message is about, whichever compiler has worded it.
#pragma once

#include <cstdint>
#include <string_view>

namespace glyphcc {

enum class ErrorKind : uint8_t {
  other,
  syntax,
  unended_macro_call,
  undeclared_name,
  unknown_member,
  incomplete_type,
  host_call,  ///< Device code uses a host function or variable.
  host_code,  ///< NVRTC has met the definition of one.
  missing_header,
  error_limit,
};

/// `parse_log` asks this once for each entry, and later steps read the answer.
ErrorKind kind_of(std::string_view message);

constexpr bool is_of_syntax(ErrorKind kind) {
  return kind == ErrorKind::syntax || kind == ErrorKind::unended_macro_call;
}

constexpr bool is_of_unknown_name(ErrorKind kind) {
  return kind == ErrorKind::undeclared_name || kind == ErrorKind::unknown_member;
}

constexpr std::string_view suggestion_lead = "; did you mean";

constexpr std::string_view without_suggestion(std::string_view message) {
  return message.substr(0, message.find(suggestion_lead));
}

inline bool is_of_missing_header(std::string_view message) {
  return kind_of(message) == ErrorKind::missing_header;
}

/// The name in `cannot open source file "name"`, or nothing.
std::string_view missing_header(std::string_view message);

}  // namespace glyphcc
