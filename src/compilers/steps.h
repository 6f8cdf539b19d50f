// Where a worker process hands a request to the right compiler or linker.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace glyphcc {

/// Performs whichever step of a compiler or linker `message` is for.
std::optional<std::string> answer_back_end_step(std::string_view message);

}  // namespace glyphcc
