// Decides which diagnostics are shown, and which warnings become errors.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include <glyphcc/diagnostic.h>
#include <glyphcc/result.h>

#include "base/catalogue.h"
#include "base/strings.h"

namespace glyphcc {

/// Whether `flag` is `-w`, `-Wall`, `-W[no-]error` or `-W[no-][error=]NAME` for a warning that exists.
Result<> validate_warning_flag(std::string_view flag);

/// Drops the warnings that `flags` turn off and promotes those that they make errors. Later flags win.
/// A remark of glyphcc's own can be turned off too, but is never promoted.
void apply_warning_flags(const Strings& flags, std::vector<Diagnostic>& diagnostics);

/// The severity that `flags` give one of glyphcc's own diagnostics; nothing if it is off.
std::optional<Severity> severity_under(const Strings& flags, Check check);

/// Drops each diagnostic that repeats an earlier one's place and message.
void drop_repeats(std::vector<Diagnostic>& diagnostics);

/// What `drop_repeats` compares.
std::string identity(const Diagnostic& diagnostic);

}  // namespace glyphcc
