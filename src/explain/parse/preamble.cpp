// Finds where a file's preamble ends, and keeps a record beside the precompiled file that tells whether it is
// still current.
#include "explain/parse/preamble.h"

#include <clang/Lex/Lexer.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

#include "base/hash.h"
#include "base/wire.h"
#include "os/files.h"
#include "os/paths.h"
#include "source/tokens.h"
#include "text/lines.h"
#include "unit/clang_versions.h"

namespace glyphcc {
namespace {

namespace fs = llvm::sys::fs;

constexpr std::string_view record_name = "record";

/// Whether the header is still what the preamble has read. One that only Clang's search leads to is loaded.
bool is_current(const Preamble::Header& header, ClangView& view) {
  Loader& loader = view.loader();
  if (!loader.files.has(header.file)) {
    HeaderSearch::Found found = loader.search().at(header.path);
    found.resume = header.resume;
    loader.open(found);
  }
  return loader.files.has(header.file) && loader.files[header.file].name == header.path &&
         loader.resume(header.file) == header.resume && digest(view.text(header.file)) == header.digest;
}

class Trimmer : public clang::SemaConsumer {
 public:
  void InitializeSema(clang::Sema& sema) override { sema_ = &sema; }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    auto& unused = sema_->UnusedFileScopedDecls;  // Only for warnings, which are off.
    unused.erase(unused.begin(nullptr, /*LocalOnly=*/true), unused.end());
    // Those checks follow the calls, so they still reach whatever the user's functions use.
    drop_deferred_checks(*sema_, [&](const clang::Decl* decl) {
      return context.getSourceManager().isInSystemHeader(decl->getLocation());
    });
  }

 private:
  clang::Sema* sema_ = nullptr;
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> make_preamble_trimmer() { return std::make_unique<Trimmer>(); }

PreambleBounds preamble_bounds(ClangView& view, std::optional<FileIndex> open_file) {
  const LoadedFiles& files = view.loader().files;
  std::optional<Position> include = open_file ? files[*open_file].parent : std::nullopt;
  for (size_t steps = 0; include && include->file != main_file && steps < files.size(); ++steps)
    include = files[include->file].parent;
  // Clang's text has one more line at its start, so this many of its lines lie before the include.
  const uint32_t lines =
      include && include->file == main_file ? SourceLines(files[main_file].text).line_of(include->offset) : 0;
  clang::LangOptions language;
  language.LineComment = true;
  const clang::PreambleBounds bounds = clang::Lexer::ComputePreamble(view.text(main_file), language, lines);
  // Clang's goes on to the first token. Blank lines and comments after the last directive are often edited.
  const std::string text = view.text(main_file).substr(0, bounds.Size);
  Lexer lexer(text);
  SourceOffset end;
  bool follows_token = false;
  for (Token token = lexer.next(); token.kind != Token::Kind::end; token = lexer.next()) {
    follows_token = token.kind != Token::Kind::comment || (follows_token && !token.starts_line);
    if (follows_token) end = token.range.end;
  }
  const SourceOffset line_end = end_of_line(text, end);
  return line_end < end_of(text) ? PreambleBounds{line_end.value() + 1, true}
                                 : PreambleBounds{bounds.Size, bounds.PreambleEndsAtStartOfLine};
}

std::string preamble_key(ClangView& view, const CompilerTraits& compiler, const Strings& arguments,
                         PreambleBounds bounds) {
  const UnitRequest& unit = view.loader().request();
  return digest(concat(wire::encode(arguments), wire::encode(unit.flags.preprocessing),
                       wire::encode(unit.environment.toolkit_dirs), wire::encode(compiler),
                       view.text(main_file).substr(0, bounds.size)));
}

std::vector<Preamble::Header> headers_read(ClangView& view) {
  const Loader& loader = view.loader();
  std::vector<Preamble::Header> headers;
  for (const FileIndex file : loader.files.indices()) {
    if (file != main_file && view.was_opened(file))
      headers.push_back({file, loader.files[file].name, loader.resume(file), digest(view.text(file))});
  }
  return headers;
}

std::optional<Preamble> load_preamble(const std::string& folder, std::string_view key, ClangView& view) {
  const auto bytes = read_file(join_path(folder, record_name));
  auto preamble = bytes ? wire::decode<Preamble>(*bytes) : std::nullopt;
  if (!preamble || preamble->key != key || !is_file(preamble->path)) return std::nullopt;
  for (const Preamble::Header& header : preamble->headers) {
    if (!is_current(header, view)) return std::nullopt;
  }
  return preamble;
}

Result<std::string> new_preamble_path(const std::string& folder) {
  if (auto made = create_folders(folder, 0700); !made) return made.error();
  return join_path(folder, concat(llvm::sys::Process::GetRandomNumber(), ".preamble"));
}

Result<> save_preamble(const std::string& folder, const Preamble& preamble) {
  auto saved = write_file(join_path(folder, record_name), wire::encode(preamble));
  for (const std::string& name : list_folder(folder)) {
    if (name != record_name && name != file_name(preamble.path))
      std::ignore = fs::remove(join_path(folder, name));
  }
  return saved;
}

}  // namespace glyphcc
