// What users stored with 1.1.0. Commit c6faee3 wrote each file in 1.1/; never update them. It was killed just
// before it finished `ascii`. The tests of the Python package open `module.pickle`.
#include <glyphcc/glyphcc.h>

#include "kit/kit.h"
#include "text/json.h"

namespace glyphcc::test {
namespace {

/// The command may replace `output` only because `proof` says that glyphcc wrote it.
void expect_proof(const Strings& command, const std::string& output, const std::string& proof) {
  for (const bool has_proof : {true, false}) {
    const Folder folder;
    ASSERT_THAT(folder.run({"cp", "-r", GLYPHCC_TEST_SOURCE_DIR "/tests/stored/1.1/.", "."}), succeeds());
    ASSERT_THAT(folder.run({has_proof ? "cat" : "rm", proof}), succeeds());
    folder.write("src/step.cu", "__device__ int ω;\n");
    EXPECT_EQ(folder.glyphcc(command).ending.status == 0, has_proof);
    EXPECT_THAT(folder.read(output), HasSubstr(has_proof ? "int _u03C9;" : "_u03B8step"));
  }
}

TEST(SecondRelease, KeptFilesAreReplaced) {
  expect_proof({"compile", "src/step.cu", "--keep", "kept", "-o", "k.ptx"}, "kept/step.cu",
               "kept/.glyphcc-written");
}

TEST(SecondRelease, AnUnfinishedTreeIsFinished) {
  expect_proof({"sanitize", "src", "-o", "ascii"}, "ascii/step.cu", "ascii/.glyphcc-pending");
}

/// Whether `now` has each field of `then`, with a value of the same kind. A list's last item stands for all.
bool has_fields(const llvm::json::Value& now, const llvm::json::Value& then) {
  if (now.kind() != then.kind()) return false;
  if (const auto* list = then.getAsArray(); list && !list->empty())
    return !now.getAsArray()->empty() && has_fields(now.getAsArray()->back(), list->back());
  return !then.getAsObject() || std::ranges::all_of(*then.getAsObject(), [&](const auto& field) {
    const llvm::json::Value* value = now.getAsObject()->get(field.first);
    return value && has_fields(*value, field.second);
  });
}

// The values are the machine's, so only the fields are those of 1.1.0.
TEST(SecondRelease, PlatformsKeepTheirFields) {
  char* const text = glyphcc_platforms_json(0);
  const std::string now = text;
  glyphcc_text_free(text);
  EXPECT_THAT(now,
              testing::AllOf(HasSubstr(R"("format":"glyphcc-platforms")"), HasSubstr(R"("version":1})")));
  auto then = read_json(R"({"platforms": [
      {"kind": "", "name": "", "vendor": "", "version": "", "path": "", "archs": [], "devices": [
          {"target": "", "type": "", "name": "", "vendor": "", "driver_version": "", "extensions": [""]}]}]})");
  const auto read = read_json(now);
  EXPECT_TRUE(read && then && has_fields(*read, *then)) << now;
}

}  // namespace
}  // namespace glyphcc::test
