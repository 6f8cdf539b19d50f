#include "kit/kit.h"

#include <algorithm>
#include <mutex>

#include <llvm/Support/JSON.h>
#include <unicode/ucnv.h>

#include "base/catalogue.h"
#include "os/paths.h"

namespace glyphcc {

void PrintTo(const Diagnostic& diagnostic, std::ostream* out) { *out << '\n' << to_string(diagnostic); }

void PrintTo(const Finished& finished, std::ostream* out) {
  *out << "status " << finished.ending.status << (finished.timed_out ? " (timed out)" : "") << '\n'
       << finished.err.substr(0, 6000) << finished.out.substr(0, 3000);
}

namespace test {
namespace {

std::mutex marks_mutex;

Strings& all_marks() {
  static Strings marks;
  return marks;
}

Place read_place(const llvm::json::Value* value) {
  const llvm::json::Object* object = value->getAsObject();
  if (!object) return {};
  const auto number = [&](const char* key) { return static_cast<uint32_t>(*object->getInteger(key)); };
  return {object->getString("file")->str(),
          number("line"),
          number("column"),
          number("end_column"),
          number("utf16_column"),
          number("utf16_end_column"),
          object->getString("physical_file")->str(),
          number("physical_line")};
}

Diagnostic read_diagnostic(const llvm::json::Object& object) {
  Diagnostic diagnostic{Severity::note, object.getString("name")->str(), object.getString("message")->str(),
                        read_place(object.get("place"))};
  for (const Severity severity : {Severity::remark, Severity::warning, Severity::error}) {
    if (object.getString("severity")->str() == to_string(severity)) diagnostic.severity = severity;
  }
  for (const auto& fix : *object.getArray("fixes")) {
    diagnostic.fixes.push_back(
        {read_place(fix.getAsObject()->get("place")), fix.getAsObject()->getString("replacement")->str()});
  }
  diagnostic.fix_is_certain = *object.getBoolean("fix_is_certain");
  for (const auto& note : *object.getArray("notes")) {
    diagnostic.notes.push_back(
        {read_place(note.getAsObject()->get("place")), note.getAsObject()->getString("message")->str()});
  }
  for (const auto& place : *object.getArray("included_from"))
    diagnostic.included_from.push_back(read_place(&place));
  return diagnostic;
}

MATCHER_P2(IsAtMark, severity, message,
           concat("is ", to_string(severity), " at one of ", join(marks(), ", "))) {
  const std::string begin = concat(file_name(arg.place.file), ':', arg.place.line, ':', arg.place.column);
  const bool placed = std::ranges::count(marks(), begin) +
                          std::ranges::count(marks(), concat(begin, '-', arg.place.end_column)) !=
                      0;
  const std::string text = arg.name.empty() ? arg.message : concat(arg.message, " [", arg.name, ']');
  return arg.severity == severity && placed && testing::ExplainMatchResult(message, text, result_listener);
}

}  // namespace

std::string kernel(std::string_view body, std::string_view before) {
  return concat(before, "extern \"C\" __global__ void k(float* x) {\n", body, "\n}\n");
}

std::string encode(std::string_view text, const char* charset) {
  std::string bytes(text.size() * 4 + 16, '\0');
  UErrorCode status = U_ZERO_ERROR;
  bytes.resize(ucnv_convert(charset, "UTF-8", bytes.data(), static_cast<int32_t>(bytes.size()), text.begin(),
                            static_cast<int32_t>(text.size()), &status));
  EXPECT_TRUE(U_SUCCESS(status)) << charset;
  return bytes;
}

const Strings& marks() { return all_marks(); }

Folder::Folder() : scratch_(*ScratchFolder::create()) {
  EXPECT_TRUE(create_folders(path()));
  environment = {"GLYPHCC_CACHE_DIR=" + scratch_.path() + "/cache"};
}

std::string Folder::path(const std::string& name) const {
  return concat(scratch_.path(), "/project", name.empty() ? "" : "/", name);
}
bool Folder::has(const std::string& name) const { return is_file(path(name)) || is_folder(path(name)); }

void Folder::write(const std::string& name, std::string_view text) const {
  const std::scoped_lock lock(marks_mutex);
  const std::string prefix = file_name(name) + ':';
  std::erase_if(all_marks(), [&](const std::string& mark) { return mark.starts_with(prefix); });
  std::string plain;
  const auto column = [&] { return plain.size() - (plain.rfind('\n') + 1) + 1; };
  while (!text.empty()) {
    if (consume(text, "⟦")) {
      all_marks().push_back(concat(prefix, std::ranges::count(plain, '\n') + 1, ':', column()));
    } else if (consume(text, "⟧")) {
      all_marks().back() += concat('-', column());
    } else {
      plain += text.front();
      text.remove_prefix(1);
    }
  }
  EXPECT_TRUE(create_folders(parent_path(path(name))) && write_file(path(name), plain)) << name;
}

std::string Folder::read(const std::string& name) const {
  auto bytes = read_file(path(name));
  EXPECT_TRUE(bytes) << bytes.error().message;
  return bytes ? std::move(*bytes) : "";
}

Finished Folder::run(const Strings& command) const {
  auto finished = glyphcc::run({command, environment, path()}, {.deadline = Deadline::after(300)});
  EXPECT_TRUE(finished) << finished.error().message;
  return finished ? std::move(*finished) : Finished{{127}};
}

Finished Folder::glyphcc(const Strings& arguments) const {
  Strings command = {GLYPHCC_TEST_PROGRAM};
  extend(command, arguments);
  return run(command);
}

std::vector<Diagnostic> Folder::check(const Strings& arguments) const {
  Strings words = {"check", "--diagnostics-format=json"};
  extend(words, arguments);
  const Finished finished = glyphcc(words);
  auto json = llvm::json::parse(finished.out);
  if (!json) {
    ADD_FAILURE() << llvm::toString(json.takeError()) << testing::PrintToString(finished);
    return {};
  }
  std::vector<Diagnostic> diagnostics;
  for (const auto& one : *json->getAsObject()->getArray("diagnostics"))
    diagnostics.push_back(read_diagnostic(*one.getAsObject()));
  EXPECT_EQ(finished.ending.status != 0, has_errors(diagnostics)) << finished.err;
  return diagnostics;
}

std::vector<Diagnostic> check(std::string_view source, const Strings& options) {
  const Folder folder;
  folder.write("k.cu", source);
  Strings arguments = {"k.cu"};
  extend(arguments, options);
  return folder.check(arguments);
}

std::string compile(std::string_view source, const Strings& options) {
  const Folder folder;
  folder.write("k.cu", source);
  Strings arguments = {"compile", "k.cu", "-o", "-"};
  extend(arguments, options);
  Finished finished = folder.glyphcc(arguments);
  EXPECT_THAT(finished, succeeds()) << source.substr(0, 2000);
  return std::move(finished.out);
}

testing::Matcher<Diagnostic> ErrorAtMark(const testing::Matcher<std::string>& message) {
  return IsAtMark(Severity::error, message);
}
testing::Matcher<Diagnostic> WarningAtMark(const testing::Matcher<std::string>& message) {
  return IsAtMark(Severity::warning, message);
}

testing::Matcher<Finished> exits(int status, const testing::Matcher<std::string>& err) {
  return AllOf(testing::Field(&Finished::ending, testing::Field("status", &Ending::status, status)),
               testing::Field("err", &Finished::err, err));
}

}  // namespace test
}  // namespace glyphcc
