// What users stored with the first release. Commit 7c358da wrote or read each file in 1.0/; never update
// them.
#include <glyphcc/glyphcc.hpp>

#include "kit/kit.h"
#include "text/json.h"

namespace glyphcc::test {
namespace {

/// Whether `now` has every field of `then`, with the same value. It may have more.
bool keeps(const llvm::json::Value& now, const llvm::json::Value& then) {
  if (const auto* fields = then.getAsObject(); fields && now.getAsObject()) {
    return std::ranges::all_of(*fields, [&](const auto& field) {
      const llvm::json::Value* value = now.getAsObject()->get(field.first);
      return value && keeps(*value, field.second);
    });
  }
  if (const auto* items = then.getAsArray(); items && now.getAsArray())
    return std::ranges::equal(*now.getAsArray(), *items, keeps);
  return now == then;
}

class FirstRelease : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_THAT(folder.run({"cp", "-r", GLYPHCC_TEST_SOURCE_DIR "/tests/stored/1.0/.", "."}), succeeds());
  }

  void expect_kept(const std::string& now, const std::string& stored) const {
    const auto read = read_json(now);
    const auto then = read_json(folder.read(stored));
    EXPECT_TRUE(read && then && keeps(*read, *then)) << now;
  }

  Folder folder;
};

TEST_F(FirstRelease, SettingsMeanTheSame) {
  EXPECT_THAT(folder.check({"src"}), IsEmpty());
  ASSERT_THAT(folder.run({"rm", "src/.glyphcc.yaml"}), succeeds());
  for (const char* file : {"src/step.cu", "src/host.cu", "src/legacy/old.cu"})
    EXPECT_THAT(folder.glyphcc({"check", file}), exits(1)) << file;
}

TEST_F(FirstRelease, SymbolMapHasTheSymbolsOfToday) {
  ASSERT_THAT(folder.glyphcc({"compile", "src/step.cu", "--name=物理::Σ<float>", "--symbol-map", "now.json"}),
              succeeds());
  expect_kept(folder.read("now.json"), "symbols.json");
}

TEST_F(FirstRelease, DiagnosticsKeepTheirFields) {
  expect_kept(folder.glyphcc({"check", "expectations.cu", "--diagnostics-format=json"}).out,
              "diagnostics.json");
}

TEST_F(FirstRelease, ExpectationsAreMet) {
  EXPECT_THAT(folder.glyphcc({"verify", "expectations.cu"}), exits(0));
}

TEST_F(FirstRelease, TreeIsRemappedAndUpdated) {
  folder.write("log", "ascii/legacy/old.cu(3): error: \"_u5BC6_u5EA6\" and rgba_u8888\n");
  const Finished remapped = folder.run({"sh", "-c", "\"$0\" remap ascii <log 2>&1", GLYPHCC_TEST_PROGRAM});
  EXPECT_THAT(remapped.out, AllOf(StartsWith("src/legacy/old.cu:3:"), HasSubstr("\"密度\" and rgba_u8888")));

  const std::string untouched = folder.read("ascii/legacy/old.cu");
  folder.write("src/step.cu", "int ω;\n");
  ASSERT_THAT(folder.run({"rm", "src/host.cu"}), succeeds());
  EXPECT_THAT(folder.glyphcc({"sanitize", "src", "-o", "ascii"}), exits(0));
  EXPECT_EQ(folder.read("ascii/step.cu"), "int _u03C9;\n");
  EXPECT_EQ(folder.read("ascii/legacy/old.cu"), untouched);
  EXPECT_FALSE(folder.has("ascii/host.cu"));
}

TEST_F(FirstRelease, SavedModuleLoadsWholeAndLinks) {
  const auto module = Module::load(folder.read("module.bin"));
  ASSERT_TRUE(module);
  EXPECT_EQ(module->save(), folder.read("module.bin"));
  EXPECT_THAT(module->diagnostics(), ElementsAre(testing::Field(&Diagnostic::name, "cuda-177")));
  const auto linked = link({*module}, {.targets = {"sm_80"}});
  ASSERT_TRUE(linked && linked->ok());
  EXPECT_EQ(*linked->builds().front().symbol("θstep"), "_u03B8step");
  EXPECT_EQ(*module->builds().front().symbol("Σ<float>"), "_Z6_u03A3IfEvPT_");
}

}  // namespace
}  // namespace glyphcc::test
