// What the tests share. In a snippet, ⟦ and ⟧ mark where a diagnostic must point; they are removed
// before anything reads it, so that no test counts columns.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <glyphcc/diagnostic.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "os/files.h"
#include "os/process.h"

namespace glyphcc {

void PrintTo(const Diagnostic& diagnostic, std::ostream* out);
void PrintTo(const Finished& finished, std::ostream* out);

namespace test {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;
using ::testing::StartsWith;

/// `body` in a kernel `k(float* x)`, from line 2 on unless `before` has lines.
std::string kernel(std::string_view body, std::string_view before = {});

/// UTF-8 `text` in another charset, by ICU's name for it.
std::string encode(std::string_view text, const char* charset);

/// An empty folder, in which programs run with a cache of their own.
class Folder {
 public:
  Folder();

  /// Writes a file, and its folders. Marks are removed, and remembered for `ErrorAtMark` and its kin.
  void write(const std::string& name, std::string_view text) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] std::string path(const std::string& name = {}) const;

  /// Runs a program here, for five minutes at the most.
  Finished run(const Strings& command) const;
  Finished glyphcc(const Strings& arguments) const;

  /// What `glyphcc check` reports, read from its JSON.
  [[nodiscard]] std::vector<Diagnostic> check(const Strings& arguments = {"k.cu"}) const;

  Strings environment;  ///< `NAME=value`, for the programs.

 private:
  ScratchFolder scratch_;
};

/// What `glyphcc check` reports for `source` as k.cu.
std::vector<Diagnostic> check(std::string_view source, const Strings& options = {});

/// The PTX of `source`, which must compile with no diagnostic.
std::string compile(std::string_view source, const Strings& options = {});

/// "file:line:column" of the marks that this test has written; the latest file's only, for each name.
const Strings& marks();

/// A diagnostic at one of the marks, and as long as it if ⟧ closes it, whose message matches.
/// The message is followed by ` [name]`, if the diagnostic has a name.
testing::Matcher<Diagnostic> ErrorAtMark(const testing::Matcher<std::string>& message = testing::_);
testing::Matcher<Diagnostic> WarningAtMark(const testing::Matcher<std::string>& message = testing::_);

/// A program that ended with this status, and whose standard error matches.
testing::Matcher<Finished> exits(int status, const testing::Matcher<std::string>& err = testing::_);

/// Status 0, and nothing on standard error.
inline testing::Matcher<Finished> succeeds() { return exits(0, ""); }

}  // namespace test
}  // namespace glyphcc
