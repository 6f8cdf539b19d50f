#include "wrap/host_call.h"

#include <algorithm>

#include "support/paths.h"

namespace glyphcc::wrap {
namespace {

using Kind = HostArgument::Kind;

struct Spellings {
  enum Form { flag, apart, joined_or_apart, joined };
  Kind kind;
  Form form;
  std::string_view list;
};

// The first match wins.
constexpr Spellings table[] = {
    {Kind::mode, Spellings::flag, "-c -S -E -fsyntax-only"},
    {Kind::only_dependencies, Spellings::flag, "-M -MM"},
    {Kind::write_dependencies, Spellings::flag, "-MD -MMD"},
    {Kind::precompiled_header, Spellings::apart, "-include-pch"},
    {Kind::precompiled_header, Spellings::flag, "-fpch-preprocess"},
    {Kind::late, Spellings::flag, "-emit-pch -emit-llvm"},
    {Kind::late, Spellings::apart, "-Xlinker -Xassembler -MJ --serialize-diagnostics -T -u -z -e -l -L"},
    {Kind::late, Spellings::joined, "-save-temps -ftime-trace"},
    {Kind::other, Spellings::apart,
     "-Xclang -Xpreprocessor -mllvm -target -arch -isysroot --sysroot -B --param -iprefix -iwithprefix "
     "-iwithprefixbefore -imultilib -dumpbase -dumpbase-ext -dumpdir -aux-info -wrapper -specs "
     "-gcc-toolchain "
     "-resource-dir -ivfsoverlay -A -F"},
    {Kind::language, Spellings::joined_or_apart, "-x"},
    {Kind::output, Spellings::joined_or_apart, "--output= --output -o"},
    {Kind::include_dir, Spellings::joined_or_apart, "-I -iquote --include-directory= --include-directory"},
    {Kind::system_dir, Spellings::joined_or_apart, "-isystem -idirafter"},
    {Kind::forced_include, Spellings::joined_or_apart, "-include -imacros --include= --include"},
    {Kind::macro, Spellings::joined_or_apart, "-D -U"},
    {Kind::prefix_map, Spellings::joined, "-ffile-prefix-map= -fmacro-prefix-map="},
    {Kind::charset, Spellings::joined, "-finput-charset="},
    {Kind::dependency_file, Spellings::joined_or_apart, "-MF"},
    {Kind::dependency_target, Spellings::joined_or_apart, "-MT -MQ"},
};

/// Reads the option at `words[at]`, and leaves `at` on its last word.
HostArgument read_option(const Strings& words, size_t& at) {
  const std::string& word = words[at];
  for (const Spellings& row : table) {
    for (const std::string_view spelling : split(row.list, ' ')) {
      const bool may_join = row.form == Spellings::joined || row.form == Spellings::joined_or_apart;
      if (word == spelling && row.form != Spellings::flag && row.form != Spellings::joined) {
        if (at + 1 == words.size()) return {Kind::other, {word}};
        return {row.kind, {word, words[++at]}};
      }
      if (word == spelling || (may_join && word.starts_with(spelling)))
        return {row.kind, {word}, spelling.size()};
    }
  }
  return {Kind::other, {word}};
}

/// CMake gives Clang a precompiled header as `-Xclang -include -Xclang FILE` and the like.
void look_behind_xclang(HostArgument& argument, const Strings& words, size_t& at) {
  const std::string inner = argument.value();
  if (inner == "-emit-pch") argument.kind = Kind::late;
  if (!is_listed(inner, "-include -include-pch") || at + 2 >= words.size() || words[at + 1] != "-Xclang")
    return;
  argument.kind = inner == "-include" ? Kind::forced_include : Kind::precompiled_header;
  extend(argument.words, {words[at + 1], words[at + 2]});
  at += 2;
}

/// Spells out `-Wp,-MD,FILE` and `-Wp,-DNAME`.
Strings without_wp(const Strings& words) {
  Strings out;
  for (const std::string& word : words) {
    const auto parts = word.starts_with("-Wp,") ? split(word, ',') : std::vector<std::string_view>();
    if (parts.size() == 3 && is_listed(parts[1], "-MD -MMD")) {
      extend(out, {std::string(parts[1]), "-MF", std::string(parts[2])});
    } else if (parts.size() == 2 && (parts[1].starts_with("-D") || parts[1].starts_with("-I"))) {
      out.emplace_back(parts[1]);
    } else {
      out.push_back(word);
    }
  }
  return out;
}

}  // namespace

Strings HostArgument::with_value(std::string_view value) const {
  Strings changed = words;
  changed.back().replace(value_at, std::string::npos, value);
  return changed;
}

const HostArgument* HostCall::last(Kind kind) const {
  const auto found =
      std::find_if(arguments.rbegin(), arguments.rend(), [&](const auto& one) { return one.kind == kind; });
  return found == arguments.rend() ? nullptr : &*found;
}

bool HostCall::has_word(std::string_view word) const {
  return std::ranges::any_of(arguments, [&](const HostArgument& one) { return one.words.front() == word; });
}

Flags HostCall::flags() const {
  Flags flags;
  for (const HostArgument& argument : arguments) {
    const std::string value = argument.value();
    switch (argument.kind) {
      case Kind::include_dir: flags.include_dirs.push_back(value); break;
      case Kind::system_dir: flags.system_dirs.push_back(value); break;
      case Kind::macro: flags.macros.push_back({value, argument.words.front().starts_with("-D")}); break;
      case Kind::charset: flags.charsets.push_back({.charset = value}); break;
      case Kind::forced_include: flags.forced_includes.push_back(value); break;
      default: break;
    }
  }
  for (const char* variable : search_path_variables) {
    const std::string folders = environment(variable);
    Strings& list = variable == search_path_variables[0] ? flags.include_dirs : flags.system_dirs;
    for (const std::string_view folder : split(folders, ':')) list.emplace_back(folder);
  }
  return flags;
}

HostCall parse_host_call(const Strings& given) {
  const Strings words = without_wp(given);
  HostCall call;
  std::string stated = "none";
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (word.starts_with('-') && word != "-") {
      HostArgument& option = call.arguments.emplace_back(read_option(words, at));
      if (option.kind == Kind::language) stated = option.value();
      if (word == "-Xclang") look_behind_xclang(option, words, at);
      continue;
    }
    const std::string language = stated != "none" ? stated : word == "-" ? "c" : language_of(word);
    const bool is_source = is_listed(language, "c c++ c-header c++-header cuda");
    call.arguments.push_back({is_source ? Kind::source : Kind::operand, {word}, 0, language, stated});
  }
  return call;
}

std::string language_of(std::string_view path) {
  const std::string ending = extension(path);
  if (ending == ".c") return "c";
  if (ending == ".cu") return "cuda";
  if (ending == ".h") return "c-header";
  if (is_listed(ending, ".hh .hpp .hxx .h++ .H .hp .HPP .tcc")) return "c++-header";
  return is_listed(ending, ".cpp .cc .cxx .c++ .cp .C .CPP") ? "c++" : "";
}

}  // namespace glyphcc::wrap
