#include <filesystem>

#include "compilers/toolkit.h"
#include "kit/kit.h"
#include "os/paths.h"
#include "pipeline/pipeline.h"

namespace glyphcc::test {
namespace {

std::string doubling_macros(std::string_view seed) {
  std::string text = concat("#define A0 ", seed, "+\n");
  for (int i = 0; i < 40; ++i) text += concat("#define A", i + 1, " A", i, " A", i, '\n');
  return text;
}

TEST(Worker, ACrashIsStatus3AndKeepsTheEarlierOutput) {
  const Folder folder;
  folder.write("k.cu", kernel(""));
  folder.write("k.ptx", "earlier");
  EXPECT_THAT(folder.glyphcc({"compile", "k.cu", "--nvrtc", GLYPHCC_TEST_CRASHING_NVRTC}),
              exits(3, HasSubstr("NVRTC crashed with SIGSEGV")));
  EXPECT_EQ(folder.read("k.ptx"), "earlier");
}

TEST(Worker, NvrtcAndClangAreBothUnderTheTimeLimit) {
  const Folder folder;
  folder.write("nvrtc.cu", kernel("*x = A40 1;", doubling_macros("1")));
  folder.write("clang.cu", kernel("assert(A40 1);", doubling_macros("θ")));
  for (const char* file : {"nvrtc.cu", "clang.cu"}) {
    EXPECT_THAT(folder.glyphcc({"check", file, "--timeout=0.5"}), exits(3, HasSubstr("--timeout")));
  }
}

TEST(Worker, TheMemoryLimitNamesItsFlag) {
  const Folder folder;
  folder.write("k.cu", kernel("*x = A40 1;", doubling_macros("*x")));
  EXPECT_THAT(folder.glyphcc({"check", "k.cu", "--max-memory=100M", "--timeout=200"}),
              exits(3, HasSubstr("--max-memory")));
}

TEST(Worker, IsReplacedAfterAFailure) {
  Executor executor(Executor::Mode::isolated);
  Job job{{"k.cu", kernel("*x = A40 1;", doubling_macros("1"))}};
  job.flags.limits.seconds = 0.2;
  EXPECT_EQ(run_job(job, executor).status(), Status::compiler_failure);
  EXPECT_EQ(run_job({{"k.cu", kernel("*x = 1;")}}, executor).status(), Status::ok);
}

TEST(PrecompiledHeaders, NeverHideAChange) {
  // A toolkit whose own header can be edited.
  const Folder folder;
  const Toolkit real = *find_toolkit({});
  folder.write("kit/include/cuda_runtime.h", "");
  folder.write("kit/include/top.h", "#include \"deep/nested.h\"\n" + std::string(40'000, '\n'));
  folder.write("kit/include/deep/nested.h", "#define KIT 7000\n");
  folder.write("kit/lib/README", "");
  for (const std::string& library : {real.library, find_beside(real, "libnvrtc-builtins")}) {
    std::filesystem::copy_file(library, folder.path("kit/lib/" + file_name(library)));
  }
  folder.write("user.h", "#define USER 1\n");

  Executor executor(Executor::Mode::isolated, Executor::Life::editing);
  Job job{{folder.path("k.cu"),
           "#include <top.h>\n#include \"user.h\"\n__global__ void k(int* x) { int ω; *x = KIT + USER + "
           "__LINE__ * 100; }"}};
  job.flags.nvrtc = folder.path("kit");
  const auto expect_value = [&](const char* value) {
    const Outcome outcome = run_job(job, executor);
    EXPECT_THAT(outcome.reply.image, HasSubstr(value)) << outcome.failure.value_or(Error()).message;
    ASSERT_THAT(outcome.diagnostics, SizeIs(1));
    EXPECT_EQ(outcome.diagnostics[0].place.line, 3U);
  };
  expect_value("7301");
  EXPECT_THAT(folder.run({"find", executor.pch_dir(), "-name", "*.pch"}).out, Not(IsEmpty()));
  expect_value("7301");
  folder.write("user.h", "#define USER 2\n");
  expect_value("7302");
  folder.write("kit/include/deep/nested.h", "#define KIT 8000\n");
  expect_value("8302");
}

}  // namespace
}  // namespace glyphcc::test
