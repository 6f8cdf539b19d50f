// The library precompiles the toolkit's headers, which must change no result.
#include <filesystem>

#include "library/library_kit.h"
#include "pipeline/pipeline.h"

namespace glyphcc::test {
namespace {

class Precompiled : public testing::Test {
 protected:
  Outcome compile(const std::string& above, const std::string& body = "*(int*)x = V;") {
    const std::string text = kernel(body, above + "#include <cuda_fp16.h>\n");
    return run_job({.main = {folder.path("k.cu"), text}}, executor);
  }

  size_t files() {
    return std::ranges::count_if(std::filesystem::recursive_directory_iterator(executor.pch_dir()),
                                 [](const auto& entry) { return entry.path().extension() == ".pch"; });
  }

  const std::string choice = "\n#define V 4242\n#else\n#define V 1717\n#endif\n";
  Folder folder;
  Executor executor{Executor::Mode::isolated, Executor::Life::editing};
};

TEST_F(Precompiled, AHeaderTestAboveIsAskedAgain) {
  const std::string above = "#define NAME \"config.h\"\n#if __has_include(NAME)" + choice;
  EXPECT_THAT(compile(above).reply.image, HasSubstr("1717"));
  folder.write("config.h", "");
  EXPECT_THAT(compile(above).reply.image, HasSubstr("4242"));
}

TEST_F(Precompiled, ALineNumberAboveIsCountedAgain) {
  for (const std::string test : {"#if __LINE__ == 2", "#define J(a, b) a##b\n#if J(__LI, NE__) == 3"}) {
    EXPECT_THAT(compile(test + choice).reply.image, HasSubstr("1717"));
    EXPECT_THAT(compile(concat('\n', test, choice)).reply.image, HasSubstr("4242"));
  }
}

TEST_F(Precompiled, AWarningAboveIsGivenEachTime) {
  for (const char* above :
       {"#define V 1\n#define V 2\n", "#define V 1\n#warning old\n", "#define V 1\n#if 1\n#endif V\n"}) {
    for (const char* comment : {"", "", "// another comment\n"})
      EXPECT_THAT(compile(concat(comment, above)).diagnostics, SizeIs(1)) << above;
  }
}

TEST_F(Precompiled, AnErrorRightAfterTheHeadersDoesNotPreventIt) {
  const std::string header = "#include <cuda_fp16.h>\n";
  const auto status = [&](const std::string& rest) {
    return run_job({.main = {folder.path("k.cu"), header + rest}}, executor).status();
  };
  EXPECT_EQ(status("unknown " + kernel("")), Status::source_error);
  EXPECT_EQ(files(), 1U);
  EXPECT_EQ(status(kernel("*x = __half(1);")), Status::ok);
  EXPECT_EQ(files(), 1U);
}

TEST_F(Precompiled, TheToolkitsHeadersStaySoWhileTheOneThatIncludesThemIsEdited) {
  for (const char* own :
       {"#pragma once\n#include \"inner.h\"\n", "#ifndef OWN\n#define OWN\n#include \"inner.h\"\n#endif\n"}) {
    folder.write("own.h", own);
    Outcome outcome;
    for (int value = 4240; value < 4244; ++value) {
      folder.write("inner.h", concat("#include <cuda_fp16.h>\nconstexpr int V = ", value, ";\n"));
      const std::string text = kernel("*(int*)x = V + __LINE__ * 10000;", "\n#include \"own.h\"\n");
      outcome = run_job({.main = {folder.path("k.cu"), text}}, executor);
      EXPECT_THAT(outcome.reply.image, HasSubstr(concat(40000 + value)));
    }
    EXPECT_THAT(outcome.reply.header_note, StartsWith("used")) << own;
  }
}

TEST_F(Precompiled, AHeaderThatIsEditedStillConfiguresTheToolkits) {
  for (int value = 4240; value < 4244; ++value) {
    folder.write("own.h", concat("#ifndef __CUDA_NO_HALF_OPERATORS__\n#define __CUDA_NO_HALF_OPERATORS__\n"
                                 "#include <cuda_fp16.h>\n#endif\n"
                                 "__device__ int operator+(const __half&, const __half&) { return ",
                                 value, "; }\n"));
    const std::string text = kernel("*(int*)x = __half() + __half();", "#include \"own.h\"\n");
    EXPECT_THAT(run_job({.main = {folder.path("k.cu"), text}}, executor).reply.image,
                HasSubstr(concat(value)));
  }
}

TEST_F(Precompiled, TheUsersWordsDoNotTurnItOff) {
  EXPECT_THAT(compile("// A warning: no pragma here.\n", "int PCH;\n#warning a precompiled header, or PCH\n")
                  .diagnostics,
              SizeIs(2));
  EXPECT_EQ(compile("", "*x = 1;").status(), Status::ok);
  ASSERT_THAT(executor.pch_dir(), Not(IsEmpty()));
  EXPECT_EQ(files(), 1U);
}

}  // namespace
}  // namespace glyphcc::test
