// The table of glyphcc's own diagnostics: their names and severities.
#include "base/catalogue.h"

#include <algorithm>

namespace glyphcc {
namespace {

using enum Check;
using enum Severity;

constexpr CheckInfo checks[] = {
    {invalid_encoding, "invalid-encoding", error, "Bytes that are not text in the file's encoding."},
    {lookalike_character, "lookalike-character", error, "A character that only looks like an ASCII one."},
    {invisible_character, "invisible-character", error, "An invisible character in code."},
    {stray_character, "stray-character", error,
     "A character that is neither part of a name nor an operator."},
    {character_too_large, "character-too-large", error, "A character that does not fit its literal's type."},
    {mangled_collision, "mangled-collision", error, "Two different names with one ASCII spelling."},
    {literal_encoding, "literal-encoding", error, "A literal that no one spelling serves in all its uses."},
    {line_path, "line-path", error, "A #line whose path has backslashes that are not escaped."},
    {host_header, "host-header", error, "A header that needs the host's standard library.", true},
    {host_code, "host-code", error, "A host function or variable, which NVRTC cannot compile."},
    {unreadable_header, "unreadable-header", error, "A header that was found but cannot be used."},
    {bracket_depth, "bracket-depth", error, "Brackets nested past the limit."},
    {identifier_length, "identifier-length", error, "A name longer than the limit."},
    {include_depth, "include-depth", error, "Includes nested past the limit."},
    {odd_space, "odd-space", warning, "A space that is not the ASCII one."},
    {unpaired_bidi, "unpaired-bidi", warning, "A bidirectional control that reorders the text after it."},
    {non_nfc, "non-nfc", warning, "A name that is not in Normalization Form C."},
    {invisible_in_name, "invisible-in-name", warning, "A name with a character that cannot be seen."},
    {confusable, "confusable", warning, "Two different names that look the same."},
    {backslash_space, "backslash-space", warning, "A comment continued by a backslash and a space."},
    {ambiguous_charset, "ambiguous-charset", warning, "A file in a legacy charset that is valid UTF-8 too.",
     false, true},
    {code_page, "code-page", warning,
     "UTF-8 that loses a line end, a quote or a */ in a double-byte code page."},
    {mangled_text, "mangled-text", warning, "A stringified name that keeps its ASCII spelling.", false, true},
    {escaped_literal, "escaped-literal", warning,
     "A literal that a macro may make wide, where that is not seen.", false, true},
    {non_ascii_include, "non-ascii-include", warning, "A header name that sanitizing cannot make ASCII."},
    {unmangled_header, "unmangled-header", warning, "A header whose names a sanitized tree leaves unmangled.",
     false, true},
    {ucn_unsafe, "ucn-unsafe", warning, "Compiling names as universal character names."},
    {unmangled_name, "unmangled-name", warning, "A string of names that a macro keeps from being mangled.",
     false, true},
    {unmangled_lookup, "unmangled-lookup", warning, "A symbol that is looked up by its unmangled name.",
     false, true},
    {unseen_macro, "unseen-macro", warning, "Non-ASCII code that is handed to a macro out of sight.", false,
     true},
    {mangled_macro, "mangled-macro", warning,
     "A non-ASCII macro that -D defines, or alone can, in a sanitized copy.", false, true},
    {file_macro, "file-macro", remark, "A __FILE__ that will name the sanitized copy."},
    {wrap_limit, "wrap-limit", warning, "Something that a wrapped build cannot keep as it is.", false, true},
    {mangled_function_name, "mangled-function-name", warning,
     "A function's name that would be shown mangled.", false, true},
    {launch_size, "launch-size", warning, "A launch with more threads or blocks than are allowed."},
    {host_pointer, "host-pointer", warning, "A kernel that is given a pointer to the host's memory."},
    {device_pointer, "device-pointer", warning, "Host code that touches or frees device memory."},
    {copy_direction, "copy-direction", warning, "A copy whose pointers are the reverse of its direction."},
    {host_this, "host-this", warning, "A device lambda that reads through the host's 'this'."},
    {array_bounds, "array-bounds", warning, "A constant index outside an array."},
    {divergent_barrier, "divergent-barrier", warning, "A barrier that only some threads of a block reach."},
    {stand_in_header, "stand-in-header", remark, "A header that a framework finds only under glyphcc."},
    {uninstantiated_kernel, "uninstantiated-kernel", remark,
     "An output with no kernel, since each is an unused template."},
    {resource_usage, "resource-usage", remark, "A kernel's registers and memory, for --resource-usage."},
};

constexpr bool in_order_of_check() {
  int index = 0;
  return std::ranges::all_of(checks, [&](const CheckInfo& entry) { return entry.check == Check(index++); });
}
static_assert(in_order_of_check() && std::size(checks) == check_count);

}  // namespace

std::span<const CheckInfo> catalogue() { return checks; }
const CheckInfo& info(Check check) { return checks[static_cast<size_t>(check)]; }

bool stops_lexer(Check check) {
  return (check == invalid_encoding || check >= bracket_depth) && info(check).severity == error;
}

const CheckInfo* find_check(std::string_view name) {
  const auto* found = std::ranges::find(checks, name, &CheckInfo::name);
  return found == std::end(checks) ? nullptr : found;
}

std::string_view to_string(Severity severity) {
  constexpr std::string_view names[] = {"note", "remark", "warning", "error"};
  return names[static_cast<size_t>(severity)];
}

size_t count(const std::vector<Diagnostic>& diagnostics, Severity severity) {
  return std::ranges::count(diagnostics, severity, &Diagnostic::severity);
}

}  // namespace glyphcc
