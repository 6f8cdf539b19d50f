// The parsers that are fuzzed. Each takes any bytes, and says which of its promises they break, if any.
#pragma once

#include <string>
#include <string_view>

namespace glyphcc::test {

std::string fuzz_normalizer(std::string_view bytes);
std::string fuzz_log(std::string_view bytes);
std::string fuzz_expectations(std::string_view bytes);
std::string fuzz_settings(std::string_view bytes);

}  // namespace glyphcc::test
