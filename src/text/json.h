// Reads JSON, with a workaround for the escapes that LLVM's parser gets wrong.
#pragma once

#include <string_view>

#include <glyphcc/result.h>
#include <llvm/Support/JSON.h>

namespace glyphcc {

/// `llvm::json::parse`, for text in which another program may have escaped any character. It refuses
/// nesting that would overflow the stack.
Result<llvm::json::Value> read_json(std::string_view text);

}  // namespace glyphcc
