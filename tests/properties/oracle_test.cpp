// Clang reads the same tokens and the same code units before and after glyphcc, names apart.
#include "properties/oracle.h"

#include <gtest/gtest.h>

#include "properties/meaning.h"

namespace glyphcc::test {
namespace {

std::string read(const std::string& text) { return read_with_clang({{"k.cu", text}}, false).text(); }

TEST(Oracle, SpellsTokensByTheirMeaning) {
  EXPECT_EQ(read("\\u03b8max \"θ\" + U\"a\" \"θ\" u'θ'"), R"(_u03B8max "\xCE\xB8" + U"\x61\x3B8" u'\x3B8' )");
  EXPECT_EQ(read("#define S(x) #x\nS(θ)"), read("\"\\316\\270\""));
  EXPECT_NE(read("U\"θ\""), read("U\"\\316\\270\""));
  EXPECT_NE(read_with_clang({{"k.cu", "'θ'"}}, false).error, "");
}

TEST(Oracle, SanitizedTokens) {
  for_all(1500, [](const Genes& genes) { return sanitizing_keeps_meaning(random_tokens(genes)); });
}

TEST(Oracle, AssembledTokens) {
  for_all(1500, [](const Genes& genes) { return assembling_keeps_meaning(random_tokens(genes)); });
}

TEST(Oracle, SanitizedKernels) {
  for_all(500, [](const Genes& genes) { return sanitizing_keeps_meaning(random_kernel(genes)); });
}

TEST(Oracle, AssembledKernels) {
  for_all(500, [](const Genes& genes) { return assembling_keeps_meaning(random_kernel(genes)); });
}

}  // namespace
}  // namespace glyphcc::test
