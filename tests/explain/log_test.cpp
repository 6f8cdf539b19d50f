#include "explain/log.h"

#include "base/catalogue.h"
#include "explain/columns.h"
#include "kit/kit.h"

namespace glyphcc::test {
namespace {

std::string summary(const LogMessage& message) {
  return concat(message.file, '|', message.line, '|', number_of(message.column), '|', message.text);
}

Strings parse(std::string_view log, const std::unordered_set<std::string>& files = {}) {
  Strings all;
  for (const LogEntry& entry : parse_log(log, files)) {
    for (const LogMessage& includer : entry.included_from) all.push_back("from " + summary(includer));
    all.push_back(entry.known ? concat(to_string(entry.severity), entry.code.empty() ? "" : " ", entry.code,
                                       ' ', summary(entry))
                              : "? " + entry.text);
    for (const LogMessage& note : entry.notes) all.push_back("note " + summary(note));
  }
  return all;
}

TEST(Log, Nvrtc) {
  EXPECT_THAT(parse("k.cu(3): warning #177-D: unused\n  \tint a;\n  \t    ^\n\nRemark: The warnings can be "
                    "suppressed with x\n\n"
                    "h.h(1): error: bad\n  t.x;\n  ^\n          detected during:\n            instantiation "
                    "of \"f\" at line 2\n"
                    "            instantiation of \"g\" at line 4 of k.cu\n\nsomething new\n1 error detected "
                    "in the compilation of \"k.cu\".\n"),
              ElementsAre("warning cuda-177 k.cu|3|6|unused", "error h.h|1|1|bad",
                          "note h.h|2|0|in instantiation of \"f\" requested here",
                          "note k.cu|4|0|in instantiation of \"g\" requested here", "? something new"));
}

TEST(Log, ANoteAboutABuiltInHasNoPlace) {
  EXPECT_THAT(parse("k.cu(1): error: bad\nNote #3326-D: one\nh.h(2): note #3327-D: two\n"),
              ElementsAre("error k.cu|1|0|bad", "note |0|0|one", "note h.h|2|0|two"));
}

TEST(Log, AFileNameMayLookLikeAMessage) {
  EXPECT_THAT(parse("a(1): error: b.cu(2): error: bad\n", {"a(1): error: b.cu"}),
              ElementsAre("error a(1): error: b.cu|2|0|bad"));
}

TEST(Log, AnEchoMayLookLikeAMessage) {
  EXPECT_THAT(parse("k.cu(1): error: bad\n  f(1): error: x\n      ^\n"), ElementsAre("error k.cu|1|5|bad"));
}

TEST(Log, GccAndClang) {
  EXPECT_THAT(parse("In file included from b.h:2,\n                 from a.cpp:1:\nc.h:3:4: warning: unused "
                    "[-Wunused]\n    3 | int a;\n      |    ^\n"
                    "c.h:1:1: note: here it is\n"),
              ElementsAre("from a.cpp|1|0|", "from b.h|2|0|", "warning unused c.h|3|4|unused",
                          "note c.h|1|1|here it is"));
}

TEST(Log, PtxasAndMsbuild) {
  EXPECT_THAT(
      parse("ptxas application ptx input, line 29; error   : bad\nptxas fatal   : Ptx assembly aborted due "
            "to errors\nptxas info    : 3 bytes\n"
            "1>C:\\p (x86)\\k.cu(16): error : no member\r\n1>C:\\p\\m.cpp(2,7): error C2065: 'x': undeclared "
            "[C:\\p\\a.vcxproj]\r\n"),
      ElementsAre("error |0|0|bad", "? ptxas info    : 3 bytes", "error C:\\p (x86)\\k.cu|16|0|no member",
                  "error C:\\p\\m.cpp|2|7|'x': undeclared"));
}

/// Both arguments have a `^` before the place.
void expect_aligned(const std::string& echo, const std::string& line) {
  EXPECT_EQ(align_column(replace_all(echo, "^", ""), ByteColumn(echo.find('^')), replace_all(line, "^", "")),
            ByteColumn(line.find('^')))
      << line;
}

TEST(Columns, AreFoundInTheLineBeforePreprocessing) {
  expect_aligned("a = b + ^b;", "\ta  = /* b */ b +   ^b; // b");
  expect_aligned("__attribute__((device)) int f() { return 3 + ^y; }",
                 "__device__ int f() { return N + ^y; }");
  expect_aligned("a = ((^y) * (y));", "a = SQ(^y);");
  expect_aligned("a = 1 + (^pi * 2 * 2);", "a = 1 + ^AREA(2);");
}

TEST(Log, ALineEndInAFilesNameEndsNoLine) {
  const auto entries = parse_log("a\nb.cu(3): error: first\nb.cu(4): error: second\n", {"a\nb.cu"});
  ASSERT_THAT(entries, SizeIs(2));
  EXPECT_EQ(concat(entries[0].file, entries[0].line, entries[0].text), "a\nb.cu3first");
  EXPECT_EQ(concat(entries[1].file, entries[1].line, entries[1].text), "b.cu4second");
}

}  // namespace
}  // namespace glyphcc::test
