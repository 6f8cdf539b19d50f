// Reads JSON, with a workaround for the escapes that LLVM's parser gets wrong.
#pragma once

#include <string_view>

#include <llvm/Support/JSON.h>

namespace glyphcc {

/// `llvm::json::parse`, for text in which another program may have escaped any character.
llvm::Expected<llvm::json::Value> read_json(std::string_view text);

}  // namespace glyphcc
