// The project's own rules.
#include <algorithm>
#include <filesystem>
#include <map>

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

TEST(Layers, IncludeOnlyWhatTheirListAllows) {
  // Each folder may include itself, and those on its line.
  const std::string base = "support diagnostics text ";
  const std::string front = base + "options frontend/lex frontend/preprocess ";
  const std::map<std::string, std::string> allowed = {
      {"support", ""},
      {"diagnostics", "support"},
      {"text", "support diagnostics"},
      {"binary", "support"},
      {"worker", "support"},
      {"options", base},
      {"render", base},
      {"frontend/lex", base + "options"},
      {"frontend/preprocess", front},
      {"frontend/parse", front},
      {"cache", front},
      {"locate", front + "frontend/parse"},
      {"backends", front + "frontend/parse binary cache locate worker"},
      {"pipeline", front + "frontend/parse backends cache locate worker"},
      {"api", base + "options backends binary pipeline render worker"},
      {"tree", front + "locate pipeline worker"},
      {"verify", front + "backends pipeline render worker"},
      {"lsp", front + "frontend/parse cache locate pipeline render"},
      {"wrap", front + "backends locate pipeline render"},
      {"dropin", front + "backends cache locate pipeline render"},
      {"cli", front + "api backends cache dropin lsp pipeline render tree verify wrap"},
  };
  const auto layer_of = [](std::string_view path) {
    return std::string(path.substr(0, path.find('/', path.starts_with("frontend/") ? sizeof "frontend" : 0)));
  };
  const std::string root = source_path("src/");
  for_each_include(root, [&](const std::string& file, std::string_view header) {
    const std::string own = layer_of(file.substr(root.size()));
    ASSERT_TRUE(allowed.contains(own)) << file;
    EXPECT_TRUE(!header.starts_with("clang/") || own.starts_with("frontend/")) << file << " includes Clang";
    if (!header.ends_with('"')) return;
    const std::string other = layer_of(header);
    EXPECT_TRUE(other == own || is_listed(other, allowed.at(own))) << file << " includes " << header;
  });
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
    EXPECT_THAT(page, HasSubstr(concat("| `", check.name, "` | ",
                                       check.is_refusal ? "refusal" : to_string(check.severity), " | `")))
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
