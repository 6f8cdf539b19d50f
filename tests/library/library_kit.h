#pragma once

#include <glyphcc/glyphcc.hpp>

#include "kit/kit.h"

namespace glyphcc::test {

/// The module of a request that must make sense.
inline Module module_of(const Result<Module>& result) {
  if (!result) ADD_FAILURE() << result.error().message;
  return result ? *result : *from_binaries({{}});
}

/// The one build of a source that must compile with no diagnostic.
inline Build built(const Source& source, const Options& options = {}) {
  const Module module = module_of(build({{source}}, options));
  EXPECT_THAT(module.diagnostics(), IsEmpty());
  return module.builds().front();
}

template <class T>
std::string error_of(const Result<T>& result) {
  return result ? "no error" : result.error().message;
}

inline std::string symbol_of(const Build& build, std::string_view name) {
  const auto symbol = build.symbol(name);
  return symbol ? *symbol : symbol.error().message;
}

/// A diagnostic whose printed form holds `text`.
inline testing::Matcher<Diagnostic> says(const std::string& text) {
  return testing::ResultOf([](const Diagnostic& one) { return to_string(one); }, HasSubstr(text));
}

}  // namespace glyphcc::test
