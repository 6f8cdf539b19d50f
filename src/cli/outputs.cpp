// Builds the text of a dependency file, a symbol map and a header that embeds an image, and gathers the
// intermediate files that the user has asked to keep.
#include "cli/outputs.h"

#include <algorithm>
#include <map>
#include <set>

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include "os/paths.h"
#include "text/unicode.h"

namespace glyphcc::cli {
namespace {

/// As GCC escapes a name for make.
std::string for_make(std::string_view path) {
  std::string out;
  size_t backslashes = 0;
  for (const char c : path) {
    if (c == ' ' || c == '\t') out.append(backslashes + 1, '\\');
    if (c == '#' || c == ':') out += '\\';
    if (c == '$') out += '$';
    backslashes = c == '\\' ? backslashes + 1 : 0;
    out += c;
  }
  return out;
}

/// An overloaded kernel has several. A name expression has settled which one is meant.
std::map<std::string, std::set<std::string>> symbols_by_name(const std::vector<MappedSymbol>& symbols) {
  std::map<std::string, std::set<std::string>> expressions, others;
  for (const MappedSymbol& one : symbols)
    (one.kind == MappedSymbol::Kind::expression ? expressions : others)[one.name].insert(one.symbol);
  expressions.merge(others);
  return expressions;
}

}  // namespace

Result<std::string> dependency_rule(const Arguments& arguments, const std::string& output,
                                    const Strings& files) {
  Strings targets = arguments.values(Option::dependency_target);
  for (const std::string& name : arguments.values(Option::quoted_dependency_target))
    targets.push_back(for_make(name));
  const std::string target = targets.empty() ? for_make(output) : join(targets, " ");
  std::string rule = target + ':';
  std::string empty_rules;
  for (const std::string& file : files) {
    if (contains(file + target, "\n"))
      return Error{concat("a dependency file cannot hold the name '", file, "'; rename it")};
    rule += " \\\n  " + for_make(file);
    if (&file != files.data()) empty_rules += for_make(file) + ":\n";
  }
  return concat(rule, '\n', empty_rules);
}

std::string symbol_map(const std::vector<MappedSymbol>& symbols) {
  constexpr const char* kinds[] = {"kernel", "variable", "expression"};
  llvm::json::Array entries;
  for (const MappedSymbol& symbol : symbols) {
    llvm::json::Object entry{
        {"kind", kinds[static_cast<size_t>(symbol.kind)]}, {"name", symbol.name}, {"symbol", symbol.symbol}};
    llvm::json::Object by_arch;
    for (const auto& [arch, one] : symbol.resources) {
      by_arch[arch] = llvm::json::Object{{"registers", one.registers},
                                         {"shared_bytes", one.shared_bytes},
                                         {"stack_bytes", one.stack_bytes},
                                         {"spill_bytes", one.spill_bytes}};
    }
    if (!by_arch.empty()) entry["resources"] = std::move(by_arch);
    entries.push_back(std::move(entry));
  }
  return llvm::formatv("{0:2}\n",
                       llvm::json::Value(llvm::json::Object{
                           {"format", "glyphcc-symbols"}, {"version", 1}, {"symbols", std::move(entries)}}));
}

std::string embedding_header(std::string_view stem, std::string_view image,
                             const std::vector<MappedSymbol>& symbols) {
  std::string name;
  for (size_t at = 0; at < stem.size();) {
    const char32_t c = next_character(stem, at);
    if (c >= 0x80 && c != undecodable && continues_name(c)) {
      append_escape(name, c, Style::mangled);
    } else {
      name += c < 0x80 && c != '$' && is_word(static_cast<char>(c)) ? static_cast<char>(c) : '_';
    }
  }
  if (name.empty() || is_digit(name.front())) name.insert(0, "k");

  std::string bytes;
  for (size_t i = 0; i < image.size(); ++i)
    bytes += concat(i % 24 == 0 ? "\n  " : "", static_cast<unsigned>(static_cast<uint8_t>(image[i])), ',');
  std::string lookups;
  for (const auto& [wanted, choices] : symbols_by_name(symbols)) {
    if (choices.size() == 1)
      lookups +=
          concat("  if (strcmp(name, ", quote(wanted), ") == 0) return ", quote(*choices.begin()), ";\n");
  }
  const std::string_view form = R"(/* Made by glyphcc. Do not edit. */
#pragma once
#include <stddef.h>
#include <string.h>

/* For cuModuleLoadData or cudaLibraryLoadData. A NUL follows, which the size leaves out. */
#ifdef __cplusplus
alignas(8)
#else
_Alignas(8)
#endif
static const unsigned char @_image[] = {%BYTES 0};
static const size_t @_image_size = sizeof @_image - 1;

/* The symbol of a kernel, variable or name expression, by its name in UTF-8; NULL if there is none, or several. */
static inline const char* @_symbol(const char* name) {
  (void)name, (void)@_image_size;
)";
  return concat(replace_all(replace_all(form, "@", name), "%BYTES", bytes), lookups, "  return NULL;\n}\n");
}

std::vector<Output> kept_files(const Outcome& outcome) {
  const Prepared& prepared = outcome.prepared;
  if (prepared.assembly.outputs.empty() && !outcome.request) return {};
  const std::string main =
      prepared.unit.files.front().on_disk ? file_name(prepared.unit.files.front().name) : "main.cu";
  std::vector<Output> files = {
      {"compiler.log", outcome.reply.log},
      {"compiler.options", (outcome.request ? join(outcome.request->options, "\n") : "") + '\n'}};
  if (prepared.assembly.outputs.empty()) {
    files.push_back({without_extension(main) + ".ii", outcome.reply.preprocessed});
    return files;
  }
  files.insert(files.begin(), {main, prepared.assembly.outputs.front().text});
  for (FileIndex index = main_file + 1; prepared.unit.files.has(index); ++index) {
    if (prepared.unit.files[index].role == File::Role::header)
      files.push_back({prepared.assembly.header_names[index], prepared.assembly.outputs[index].text});
  }
  return files;
}

}  // namespace glyphcc::cli
