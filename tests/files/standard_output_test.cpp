#include "kit/kit.h"

namespace glyphcc::test {
namespace {

TEST(StandardOutput, AWriteThatFailsIsAFailure) {
  const Folder folder;
  folder.write("src/k.cu", "// expected-no-diagnostics\n" + kernel("float θ = 1; *x = θ;"));
  folder.write("a.cpp", "int ∇;\n");
  folder.write("log", "a line with _u03B8\n");
  const std::string request =
      R"({"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}})";
  std::string session;
  for (const std::string& body : Strings{request, R"({"jsonrpc":"2.0","id":2,"method":"shutdown"})",
                                         R"({"jsonrpc":"2.0","method":"exit"})"})
    session += concat("Content-Length: ", body.size(), "\r\n\r\n", body);
  folder.write("session", session);
  ASSERT_THAT(folder.glyphcc({"sanitize", "src", "-o", "out"}), succeeds());
  ASSERT_THAT(folder.glyphcc({"compile", "src/k.cu", "-rdc", "-o", "k.ptx"}), succeeds());
  for (const char* command :
       {"--help", "--version", "check --help", "compile src/k.cu -o -", "compile src/k.cu -o b.ptx -MF -",
        "link k.ptx -o -", "check src --diagnostics-format=json", "check src --diagnostics-format=sarif",
        "sanitize a.cpp", "remap out <log", "mangle θ", "demangle <log", "verify src", "archs k.ptx",
        "platforms", "cache stats", "lsp <session", "wrap g++ -E a.cpp", "wrap g++ -MM a.cpp"}) {
    const auto run_with = [&](const char* redirection) {
      return folder.run({"sh", "-c", concat("\"$0\" ", command, redirection), GLYPHCC_TEST_PROGRAM});
    };
    EXPECT_THAT(run_with(" >/dev/null"), exits(0)) << command;
    for (const char* redirection : {" >/dev/full", " >&-"})
      EXPECT_THAT(run_with(redirection), exits(2, HasSubstr("cannot write to standard output")))
          << command << redirection;
  }
}

}  // namespace
}  // namespace glyphcc::test
