// Reads the top-level declarations of PTX.
#include "binary/ptx.h"

#include <algorithm>
#include <string>
#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

#include "binary/bytes.h"

namespace glyphcc {
namespace {

bool starts_name(char c) { return llvm::isAlpha(c) || c == '_' || c == '$' || c == '%'; }

/// Splits PTX into directives, names, numbers, strings and single other characters.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text.substr(0, text.find('\0'))) {}

  /// Empty at the end.
  std::string_view next() {
    skip_blanks();
    if (rest_.empty()) return {};
    const char first = rest_.front();
    size_t size = 1;
    if (first == '"') {
      while (size < rest_.size() && rest_[size] != '"') size += rest_[size] == '\\' ? 2 : 1;
      ++size;
      was_cut_ = size > rest_.size();
    } else if (const bool is_number = llvm::isDigit(first); is_number || first == '.' || starts_name(first)) {
      const auto continues = [&](char c) {
        return starts_name(c) || llvm::isDigit(c) || (is_number && c == '.');
      };
      while (size < rest_.size() && continues(rest_[size])) ++size;
      was_cut_ = size == rest_.size();
    }
    const std::string_view token = rest_.substr(0, size);
    rest_.remove_prefix(token.size());
    return token;
  }

  /// Reads on to the bracket that closes the one just read. False if there is none.
  bool skip_group() {
    for (size_t depth = 1; depth > 0;) {
      const std::string_view token = next();
      if (token.empty()) return false;
      if (token == "{" || token == "(") ++depth;
      if (token == "}" || token == ")") --depth;
    }
    return true;
  }

  /// Whether the text ended inside a token or a block comment.
  [[nodiscard]] bool was_cut() const { return was_cut_; }

 private:
  void skip_blanks() {
    while (!rest_.empty()) {
      if (llvm::isSpace(rest_.front())) {
        rest_.remove_prefix(1);
      } else if (rest_.starts_with("//")) {
        rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
      } else if (rest_.starts_with("/*")) {
        const size_t end = rest_.find("*/", 2);
        was_cut_ = end == std::string_view::npos;
        rest_.remove_prefix(was_cut_ ? rest_.size() : end + 2);
      } else {
        return;
      }
    }
  }

  std::string_view rest_;
  bool was_cut_ = false;
};

bool starts_declaration(std::string_view token) {
  constexpr std::string_view directives[] = {".visible", ".extern", ".weak",    ".common",
                                             ".entry",   ".func",   ".global",  ".const",
                                             ".shared",  ".local",  ".section", ".alias"};
  return std::ranges::find(directives, token) != std::end(directives);
}

/// Reads from `token` to the `;` or the body that ends its declaration. False if the text ends first.
bool read_declaration(std::string_view token, Tokens& tokens, PtxOutline& outline) {
  std::vector<std::string_view>* names = nullptr;
  bool is_extern = false;
  bool in_initializer = false;
  bool awaits_export = false;
  for (; !token.empty(); token = tokens.next()) {
    if (token == ";") return true;
    if (starts_name(token.front()) && std::exchange(awaits_export, false)) outline.exported.push_back(token);
    awaits_export |= token == ".visible";
    if (token == "{" || token == "(") {
      if (!tokens.skip_group()) return false;
      if (token == "{" && !in_initializer) return true;
    } else if (token == "=" || token == ",") {
      in_initializer = token == "=";
    } else if (token == ".extern") {
      is_extern = true;
    } else if (token == ".entry") {
      names = &outline.kernels;
    } else if (token == ".global" || token == ".const") {
      names = &outline.variables;
    } else if (names != nullptr && !is_extern && !in_initializer && starts_name(token.front())) {
      names->push_back(token);
    }
  }
  return false;
}

}  // namespace

bool is_ptx(std::string_view text) { return Tokens(text).next() == ".version"; }

Result<PtxOutline> read_ptx(std::string_view text) {
  Tokens tokens(text);
  if (tokens.next() != ".version") return Error{"not PTX, which starts with '.version'"};
  PtxOutline outline;
  const auto [major, minor] = llvm::StringRef(tokens.next()).split('.');
  if (major.getAsInteger(10, outline.isa_major) || minor.getAsInteger(10, outline.isa_minor)) {
    return damaged("PTX", "'.version' has no number");
  }
  if (tokens.next() != ".target") return damaged("PTX", "'.target' does not follow '.version'");

  // The architecture is one of a list, with options such as `debug`.
  std::string_view token;
  do {
    if (const auto arch = Arch::parse(tokens.next())) outline.arch = *arch;
    token = tokens.next();
  } while (token == ",");
  if (outline.arch.version == 0) return damaged("PTX", "'.target' names no architecture");
  outline.arch.kind = Arch::Kind::compute;

  for (; !token.empty(); token = tokens.next()) {
    if (starts_declaration(token) && !read_declaration(token, tokens, outline)) {
      return damaged("PTX", "it ends inside a declaration");
    }
  }
  if (tokens.was_cut()) return damaged("PTX", "it ends in the middle of a line");
  return outline;
}

}  // namespace glyphcc
