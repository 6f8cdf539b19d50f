// Every diagnostic that glyphcc itself raises, and how to look one up by its name.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <glyphcc/diagnostic.h>

namespace glyphcc {

/// The diagnostics that glyphcc itself raises. docs/diagnostics.md describes each.
enum class Check : uint8_t {
  invalid_encoding,
  lookalike_character,
  invisible_character,
  stray_character,
  character_too_large,
  mangled_collision,
  literal_encoding,
  line_path,
  host_header,
  host_code,
  unreadable_header,
  bracket_depth,
  identifier_length,
  include_depth,
  odd_space,
  unpaired_bidi,
  non_nfc,
  invisible_in_name,
  confusable,
  backslash_space,
  ambiguous_charset,
  code_page,
  mangled_text,
  escaped_literal,
  non_ascii_include,
  unmangled_header,
  ucn_unsafe,
  unmangled_name,
  unmangled_lookup,
  unseen_macro,
  mangled_macro,
  file_macro,
  wrap_limit,
  mangled_function_name,
  launch_size,
  host_pointer,
  device_pointer,
  copy_direction,
  host_this,
  array_bounds,
  divergent_barrier,
  stand_in_header,
  uninstantiated_kernel,
  resource_usage,
};

constexpr size_t check_count = static_cast<size_t>(Check::resource_usage) + 1;

/// Whether it is one of the warnings that are found in Clang's syntax tree, after the compiler has taken the
/// code.
constexpr bool is_of_syntax_tree(Check check) {
  return check >= Check::launch_size && check <= Check::divergent_barrier;
}

struct CheckInfo {
  Check check;
  std::string_view name;  ///< Stable: users' flags, comments and tests hold it.
  Severity severity;
  std::string_view summary;
  bool may_be_warning = false;  ///< An error that is only a warning where it does no harm.

  /// A warning of a wrong result. It is an error unless the user accepts that, with `-Wno-error=NAME`.
  bool is_refusal = false;

  [[nodiscard]] bool is_off_by_default() const { return check == Check::code_page; }
  [[nodiscard]] bool can_be_turned_off() const { return severity != Severity::error || may_be_warning; }
};

std::span<const CheckInfo> catalogue();
const CheckInfo& info(Check check);

/// Whether the lexer gives up on a file with this finding: it is past a limit, or is not text.
bool stops_lexer(Check check);

/// Null if no check has this name.
const CheckInfo* find_check(std::string_view name);

std::string_view to_string(Severity severity);

/// Whether it is a line of the compiler's log that no parser knows, which is shown as it is.
inline bool is_passed_on(const Diagnostic& diagnostic) {
  return diagnostic.severity == Severity::remark && diagnostic.place.file.empty();
}

size_t count(const std::vector<Diagnostic>& diagnostics, Severity severity);
inline bool has_errors(const std::vector<Diagnostic>& diagnostics) {
  return count(diagnostics, Severity::error) != 0;
}

}  // namespace glyphcc
