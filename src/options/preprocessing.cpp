// Gathers search folders, macros and forced includes from a command in GCC's order, and writes them as
// options again.
#include "options/preprocessing.h"

#include <unordered_map>

#include "os/paths.h"

namespace glyphcc {
namespace {

using Kind = SearchFolder::Kind;

/// A folder that starts with `=` or `$SYSROOT` lies below the sysroot, if there is one.
std::string rooted(const Argument& argument, const std::string& sysroot) {
  std::string_view path = argument.value;
  if (sysroot.empty()) return argument.value;
  // glyphcc's own `-I=DIR` has lost its `=` by now.
  const bool marked = consume(path, "=") || consume(path, "$SYSROOT") ||
                      (!argument.spelling.starts_with("--") &&
                       argument.words.back() == concat(argument.spelling, '=', argument.value));
  return marked ? concat(sysroot, path) : argument.value;
}

/// GCC's driver hands the preprocessor each `-I` before any other option that adds such a folder.
bool goes_first(const Argument& argument) {
  return argument.id == Option::include_dir && argument.words.front().starts_with(argument.spelling);
}

std::vector<SearchFolder> read_folders(const Arguments& arguments, const std::string& sysroot) {
  std::vector<const Argument*> ordered;
  for (const bool first : {true, false}) {
    for (const Argument& argument : arguments.all) {
      if (shapes_search(argument.id) && goes_first(argument) == first) ordered.push_back(&argument);
    }
  }

  std::vector<SearchFolder> folders;
  std::optional<std::string> prefix;
  for (const Argument* argument : ordered) {
    const auto add = [&](Kind kind) { folders.push_back({kind, rooted(*argument, sysroot)}); };
    const auto add_prefixed = [&](Kind kind) {
      if (prefix) folders.push_back({kind, rooted(argument->with_value(*prefix + argument->value), sysroot)});
    };
    if (argument->id == Option::include_dir && argument->value == "-") {  // The old way to write -iquote.
      for (SearchFolder& folder : folders) folder.kind = Kind::quote;
      continue;
    }
    switch (argument->id) {
      case Option::include_dir: add(Kind::include); break;
      case Option::quote_dir: add(Kind::quote); break;
      case Option::system_dir: add(Kind::system); break;
      case Option::after_dir: add(Kind::after); break;
      case Option::dir_prefix: prefix = argument->value; break;
      case Option::prefixed_include_dir: add_prefixed(Kind::include); break;
      // GCC's manual says that this one goes where -idirafter's does, but GCC puts it with -isystem's.
      case Option::prefixed_system_dir: add_prefixed(Kind::system); break;
      default: break;
    }
  }
  return folders;
}

}  // namespace

bool Preprocessing::includes_source_of(std::string_view precompiled) const {
  return std::ranges::any_of(forced_includes, [&](const ForcedInclude& one) {
    return file_name(one.name) == file_name(without_extension(precompiled));
  });
}

std::string Macro::directive() const {
  const std::string_view line = std::string_view(text).substr(0, text.find_first_of("\r\n"));
  if (!defined) return concat("#undef ", line);
  const size_t equals = line.find('=');
  if (equals == std::string_view::npos) return concat("#define ", line, " 1");
  return concat("#define ", line.substr(0, equals), ' ', line.substr(equals + 1));
}

Strings Preprocessing::paths() const {
  Strings all;
  for (const SearchFolder& folder : folders) all.push_back(folder.path);
  return all;
}

void Preprocessing::overlay(const Preprocessing& other) {
  folders.insert(folders.begin(), other.folders.begin(), other.folders.end());
  extend(forced_includes, other.forced_includes);
  if (!other.sysroot.empty()) sysroot = other.sysroot;

  extend(macros, other.macros);
  std::unordered_map<std::string_view, const Macro*> last;
  for (const Macro& macro : macros) last[macro.name()] = &macro;
  std::vector<Macro> kept;
  for (const Macro& macro : macros) {
    if (last[macro.name()] == &macro) kept.push_back(macro);
  }
  macros = std::move(kept);
}

Arguments Preprocessing::as_arguments() const {
  constexpr std::pair<Option, const char*> kinds[] = {{Option::quote_dir, "-iquote"},
                                                      {Option::include_dir, "-I"},
                                                      {Option::system_dir, "-isystem"},
                                                      {Option::after_dir, "-idirafter"}};
  Arguments out;
  for (const SearchFolder& folder : folders) {
    const auto [id, spelling] = kinds[static_cast<size_t>(folder.kind)];
    out.all.push_back(Argument::make(id, spelling, folder.path));
  }
  if (!sysroot.empty()) out.all.push_back(Argument::make(Option::header_sysroot, "-isysroot", sysroot));
  for (const Macro& macro : macros) {  // The -U keeps an earlier definition from drawing a warning.
    out.all.push_back(Argument::make(Option::undefine, "-U", std::string(macro.name())));
    if (macro.defined) out.all.push_back(Argument::make(Option::define, "-D", macro.text));
  }
  for (const ForcedInclude& forced : forced_includes)
    out.all.push_back(Argument::make(Option::forced_include, "-include", forced.name));
  return out;
}

Preprocessing read_preprocessing(const Arguments& arguments, std::string_view folder, Origin origin) {
  const std::string sysroot =
      arguments.last(Option::header_sysroot).value_or(arguments.last(Option::sysroot).value_or(""));
  Preprocessing out{.folders = read_folders(arguments, sysroot),
                    .sysroot = sysroot.empty() ? "" : join_path(folder, sysroot)};
  for (SearchFolder& one : out.folders) one = {one.kind, join_path(folder, one.path), origin};
  for (const Argument& argument : arguments.all) {
    if (argument.id == Option::define || argument.id == Option::undefine)
      out.macros.push_back({argument.value, argument.id == Option::define, origin});
  }
  for (const Option id : {Option::forced_macros, Option::forced_include}) {
    for (const std::string& name : arguments.values(id)) {
      const std::string path = join_path(folder, name);
      out.forced_includes.push_back({is_file(path) ? path : name, origin});
    }
  }
  return out;
}

}  // namespace glyphcc
