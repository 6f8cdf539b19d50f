// The project's own rules.
#include <algorithm>
#include <filesystem>

#include "diagnostics/catalogue.h"
#include "kit/kit.h"
#include "support/paths.h"

namespace glyphcc::test {
namespace {

std::string source_path(std::string_view name) { return join_path(GLYPHCC_TEST_SOURCE_DIR, name); }

/// Calls `visit(file, header)` for each include below a folder.
void for_each_include(const std::string& folder,
                      const std::function<void(const std::string&, std::string_view)>& visit) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file() || contains(entry.path().string(), "/standins/")) continue;
    const std::string text = *read_file(entry.path().string());
    for (std::string_view line : split(text, '\n')) {
      if (consume(line, "#include ")) visit(entry.path().string(), line.substr(1));
    }
  }
}

TEST(Layers, DependOnlyOnEarlierOnes) {
  const Strings order = {"support",  "diagnostics", "text",   "options", "frontend", "binary",
                         "backends", "locate",      "render", "cache",   "driver",   "tree",
                         "verify",   "lsp",         "wrap",   "dropin",  "cli"};
  for (const std::string& layer : list_folder(source_path("src"))) {
    if (!is_folder(source_path("src/" + layer))) continue;
    const auto own = std::ranges::find(order, layer);
    ASSERT_NE(own, order.end()) << layer;
    for_each_include(source_path("src/" + layer), [&](const std::string& file, std::string_view header) {
      const std::string_view first = header.substr(0, header.find('/'));
      EXPECT_EQ(std::find(own + 1, order.end(), first), order.end()) << file << " includes " << header;
      EXPECT_TRUE(first != "clang" || layer == "frontend") << file << " includes Clang";
    });
  }
}

TEST(Layers, ThePublicHeadersShowNoDependency) {
  for_each_include(source_path("include"), [](const std::string& file, std::string_view header) {
    EXPECT_TRUE(header.starts_with("glyphcc/") ||
                !(contains(header, "/") || contains(header, "cuda") || contains(header, "nvrtc")))
        << file << ": " << header;
  });
}

TEST(Docs, ListEveryDiagnostic) {
  const std::string page = *read_file(source_path("docs/diagnostics.md"));
  size_t rows = 0;
  for (const std::string_view line : split(page, '\n'))
    rows += line.starts_with("| `") && contains(line, "` | ") && find_check(split(line, '`')[1]) ? 1 : 0;
  EXPECT_EQ(rows, catalogue().size());
  for (const CheckInfo& check : catalogue()) {
    EXPECT_THAT(page, HasSubstr(concat("| `", check.name, "` | ", to_string(check.severity), " | `")))
        << "it needs a row with an example";
  }
}

TEST(Docs, TheReadmeShowsWhatTheExampleGives) {
  const auto finished =
      run({{GLYPHCC_TEST_PROGRAM, "check", "--no-cache", "examples/typo.cu"}, {}, GLYPHCC_TEST_SOURCE_DIR});
  ASSERT_THAT(*finished, exits(1, HasSubstr("error")));
  EXPECT_THAT(*read_file(source_path("README.md")), HasSubstr(finished->err));
}

}  // namespace
}  // namespace glyphcc::test
