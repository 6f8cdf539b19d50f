#include "properties/oracle.h"

#include <cstring>

#include <clang/Basic/FileManager.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/LiteralSupport.h>
#include <clang/Lex/ModuleLoader.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace glyphcc::test {
namespace {

namespace tok = clang::tok;

std::string mangled(llvm::StringRef spelling) {
  llvm::SmallString<32> name;
  clang::expandUCNs(name, spelling);
  std::wstring letters;
  llvm::ConvertUTF8toWide(name, letters);
  std::string out;
  for (const wchar_t c : letters)
    out += c < 0x80 ? std::string(1, static_cast<char>(c)) : c > 0xFFFF ? "_U" + hex(c, 8) : "_u" + hex(c, 4);
  return out;
}

class FirstError : public clang::DiagnosticConsumer {
 public:
  explicit FirstError(std::string& out) : out_(out) {}
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& info) override {
    if (level < clang::DiagnosticsEngine::Error || !out_.empty()) return;
    llvm::SmallString<64> text;
    info.FormatDiagnostic(text);
    out_ = text.str();
  }

 private:
  std::string& out_;
};

class Reader : public clang::PragmaHandler {
 public:
  Reader(clang::Preprocessor& preprocessor, Reading& reading)
      : preprocessor_(preprocessor), reading_(reading) {}

  void run() {
    preprocessor_.AddPragmaHandler(this);
    preprocessor_.EnterMainSourceFile();
    for (clang::Token token; preprocessor_.Lex(token), token.isNot(tok::eof);) take(token);
    flush_strings();
    preprocessor_.RemovePragmaHandler(this);
  }

  /// The pragmas that Clang does not know are the compiler's, so their tokens count too.
  void HandlePragma(clang::Preprocessor& /*preprocessor*/, clang::PragmaIntroducer /*introducer*/,
                    clang::Token& token) override {
    auto waiting = std::exchange(strings_, {});  // Strings join across a pragma.
    reading_.tokens.push_back({"\n#pragma"});
    for (; token.isNot(tok::eod); preprocessor_.LexUnexpandedToken(token)) take(token);
    flush_strings();
    reading_.tokens.push_back({"\n"});
    strings_ = std::move(waiting);
  }

 private:
  void take(const clang::Token& token) {
    if (tok::isStringLiteral(token.getKind())) return strings_.push_back(token);
    flush_strings();
    const std::string spelling = preprocessor_.getSpelling(token);
    if (token.is(tok::unknown) && reading_.error.empty()) reading_.error = "a stray " + spelling;
    if (!token.isLiteral() || token.is(tok::numeric_constant))
      return reading_.tokens.push_back({token.is(tok::unknown) ? spelling : mangled(spelling)});
    const clang::CharLiteralParser parser(spelling.data(), spelling.data() + spelling.size(),
                                          token.getLocation(), preprocessor_, token.getKind());
    const uint32_t value =
        parser.isOrdinary() && !parser.isMultiChar() ? parser.getValue() & 0xFF : parser.getValue();
    reading_.tokens.push_back({concat(spelling.substr(0, spelling.find('\'')), "'\\x", hex(value, 1), '\'',
                                      mangled(parser.getUDSuffix()))});
  }

  void flush_strings() {
    if (strings_.empty()) return;
    const clang::StringLiteralParser parser(strings_, preprocessor_);
    if (!parser.hadError) {
      const size_t width = parser.isOrdinary() || parser.isUTF8() ? 1 : parser.isUTF16() ? 2 : 4;
      std::string text = parser.isUTF8()    ? "u8\""
                         : parser.isUTF16() ? "u\""
                         : parser.isUTF32() ? "U\""
                         : parser.isWide()  ? "L\""
                                            : "\"";
      for (size_t at = 0; at < parser.GetStringLength(); at += width) {
        uint32_t unit = 0;
        std::memcpy(&unit, parser.GetString().data() + at, width);
        text += "\\x" + hex(unit, 1);
      }
      const clang::SourceManager& sources = preprocessor_.getSourceManager();
      const auto first = sources.getPresumedLoc(sources.getExpansionLoc(strings_.front().getLocation()));
      const auto last =
          sources.getPresumedLoc(sources.getExpansionRange(strings_.back().getLocation()).getEnd());
      reading_.tokens.push_back(
          {concat(text, '"', mangled(parser.getUDSuffix())), true, first.getLine(), last.getLine()});
    }
    for (const clang::Token& piece : strings_) note_narrow_ucn(preprocessor_.getSpelling(piece));
    strings_.clear();
  }

  void note_narrow_ucn(const std::string& piece) {
    for (size_t at = piece.find('\\'); piece[0] == '"' && at != std::string::npos;
         at = piece.find('\\', at + 2)) {
      if (contains("uUN", piece.substr(at + 1, 1))) reading_.cut_by_nvrtc = piece;
    }
  }

  clang::Preprocessor& preprocessor_;
  Reading& reading_;
  std::vector<clang::Token> strings_;
};

}  // namespace

std::string Reading::text() const {
  std::string out;
  for (const Token& token : tokens) out += token.text + ' ';
  return out;
}

Reading read_with_clang(const std::vector<NamedText>& files, bool trigraphs) {
  Reading reading;
  FirstError consumer(reading.error);
  clang::DiagnosticOptions diagnostic_options;
  clang::DiagnosticsEngine diagnostics(llvm::makeIntrusiveRefCnt<clang::DiagnosticIDs>(), diagnostic_options,
                                       &consumer,
                                       /*ShouldOwnClient=*/false);
  clang::TargetOptions target_options;
  target_options.Triple = "x86_64-unknown-linux-gnu";
  const llvm::IntrusiveRefCntPtr<clang::TargetInfo> target =
      clang::TargetInfo::CreateTargetInfo(diagnostics, target_options);
  clang::LangOptions language;
  Strings unused;
  clang::LangOptions::setLangDefaults(
      language, clang::Language::CXX, target->getTriple(), unused,
      trigraphs ? clang::LangStandard::lang_cxx14 : clang::LangStandard::lang_cxx17);
  language.Trigraphs = trigraphs;

  const auto disk = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  if (disk->setCurrentWorkingDirectory("/")) return {.error = "no working folder"};
  for (const NamedText& file : files)
    disk->addFile(file.name, 0, llvm::MemoryBuffer::getMemBuffer(file.text));
  clang::FileManager manager({}, disk);
  clang::SourceManager sources(diagnostics, manager);
  sources.setMainFileID(
      sources.createFileID(*manager.getOptionalFileRef(files.front().name), {}, clang::SrcMgr::C_User));
  const clang::HeaderSearchOptions search_options;
  clang::HeaderSearch search(search_options, sources, diagnostics, language, target.get());
  const clang::PreprocessorOptions options;
  clang::TrivialModuleLoader modules;
  clang::Preprocessor preprocessor(options, diagnostics, language, sources, search, modules);
  preprocessor.Initialize(*target);
  Reader(preprocessor, reading).run();
  return reading;
}

}  // namespace glyphcc::test
