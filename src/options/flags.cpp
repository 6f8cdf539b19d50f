#include "options/flags.h"

#include <fnmatch.h>

#include <algorithm>
#include <charconv>

#include "diagnostics/policy.h"
#include "support/paths.h"
#include "text/decode.h"

namespace glyphcc {
namespace {

/// Reads a positive number, which may end in K, M or G.
template <class Number>
Result<> set_limit(const Argument& argument, Number& limit, double most) {
  const std::string& text = argument.value;
  double value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  std::string_view unit(end, text.data() + text.size());
  if (!unit.empty() && std::is_same_v<Number, uint64_t>) {
    const size_t power = std::string_view("KMGkmg").find(unit.front());
    if (power != std::string_view::npos) {
      value *= static_cast<double>(uint64_t{1} << (10 * (power % 3 + 1)));
      unit.remove_prefix(1);
      if (unit == "B" || unit == "iB") unit = {};
    }
  }
  if (failure != std::errc() || !unit.empty() || !(value > 0) || value > most) {
    return Error{concat("'", text, "' is not a value of ", argument.spelling,
                        "; give a number above 0 and up to ", static_cast<uint64_t>(most))};
  }
  limit = static_cast<Number>(value);
  return {};
}

template <class Enum>
Result<> set_choice(const Argument& argument, Enum& target, const Strings& choices) {
  const auto index = choose(argument, choices);
  if (!index) return index.error();
  target = static_cast<Enum>(*index);
  return {};
}

/// The targets of `arch=compute_75,code=[compute_75,sm_75]`.
Strings gencode_targets(std::string_view value) {
  Strings archs;
  const size_t code = value.find("code=");
  for (std::string_view piece : split(code == std::string_view::npos ? "" : value.substr(code + 5), ',')) {
    std::string arch(piece);
    std::erase_if(arch, [](char c) { return c == '[' || c == ']' || c == '"' || c == '\\'; });
    if (!arch.starts_with("arch=")) archs.push_back(arch);
  }
  return archs;
}

/// Options that set one value. Those that make lists go to `fresh`.
Result<> apply_one(const Argument& argument, Flags& flags, Flags& fresh, std::string_view folder) {
  const std::string& value = argument.value;
  Limits& limits = flags.limits;
  switch (argument.id) {
    case Option::include_dir: fresh.include_dirs.push_back(join_path(folder, value)); break;
    case Option::system_dir: fresh.system_dirs.push_back(join_path(folder, value)); break;
    case Option::arch: fresh.archs.push_back(value); break;
    case Option::gencode: extend(fresh.archs, gencode_targets(value)); break;
    case Option::forced_include:
      flags.forced_includes.push_back(is_file(join_path(folder, value)) ? join_path(folder, value) : value);
      break;
    case Option::define:
    case Option::undefine: {
      const Macro macro{value, argument.id == Option::define};
      if (macro.name().empty()) return Error{concat(argument.spelling, " needs a macro's name")};
      std::erase_if(flags.macros, [&](const Macro& earlier) { return earlier.name() == macro.name(); });
      flags.macros.push_back(macro);
      break;
    }
    case Option::standard: flags.standard = value; break;
    case Option::language:
      if (const auto index = choose(argument, {"cu", "cl", "cuda", "c++", "c"}); !index) return index.error();
      flags.language = value == "cl" ? "cl" : "cu";
      break;
    case Option::relocatable: flags.relocatable = value != "false"; break;
    case Option::unknown: flags.passed.push_back(argument.spelling); break;
    case Option::compiler_value: flags.passed.push_back(concat(argument.spelling, '=', value)); break;
    case Option::nvcc_flag: flags.nvcc_only.push_back(argument.spelling); break;
    case Option::nvcc_value: extend(flags.nvcc_only, {argument.spelling, value}); break;
    case Option::name: flags.name_expressions.push_back(value); break;
    case Option::nvrtc: flags.nvrtc = join_path(contains(value, "/") ? folder : "", value); break;
    case Option::backend:
      return set_choice(argument, flags.backend, {"auto", "nvrtc", "nvcc", "opencl", "none"});
    case Option::style: return set_choice(argument, flags.style, {"mangled", "ucn"});
    case Option::no_cache: flags.no_cache = true; break;
    case Option::verbose: flags.verbose = true; break;
    case Option::charset: flags.charsets.push_back({.charset = value}); return validate_charset(value);
    case Option::warning:
      flags.warnings.push_back(argument.spelling == "-W" ? "-W" + value : "-w");
      return validate_warning_flag(flags.warnings.back());
    case Option::max_file_size:
      return set_limit(argument, limits.file_size, 512 << 20);  // Offsets have 32 bits.
    case Option::max_include_depth: return set_limit(argument, limits.include_depth, 1e6);
    case Option::max_bracket_depth: return set_limit(argument, limits.bracket_depth, 1e9);
    case Option::max_identifier_length: return set_limit(argument, limits.identifier_length, 1e8);
    case Option::timeout: return set_limit(argument, limits.seconds, 1e8);
    case Option::max_memory: return set_limit(argument, limits.memory, 1e15);
    default: break;
  }
  return {};
}

}  // namespace

bool Flags::is_opencl(std::string_view file) const {
  return backend == Backend::opencl ||
         (language.empty() ? is_listed(extension(file), ".cl .clh") : language == "cl");
}

std::string Flags::charset_of(std::string_view path) const {
  const auto rule = std::find_if(charsets.rbegin(), charsets.rend(), [&](const CharsetRule& one) {
    return one.pattern.empty() || matches_pattern(path, one.folder, one.pattern);
  });
  return rule == charsets.rend() ? "" : rule->charset;
}

bool Flags::passes(std::initializer_list<std::string_view> spellings) const {
  return std::ranges::any_of(passed, [&](std::string_view word) {
    return std::ranges::count(spellings, word.substr(0, word.find('='))) != 0;
  });
}

Result<> apply(const Arguments& arguments, Flags& flags, std::string_view folder) {
  Flags fresh;
  for (const Argument& argument : arguments.all) {
    if (auto applied = apply_one(argument, flags, fresh, folder); !applied) return applied;
  }
  flags.include_dirs.insert(flags.include_dirs.begin(), fresh.include_dirs.begin(), fresh.include_dirs.end());
  flags.system_dirs.insert(flags.system_dirs.begin(), fresh.system_dirs.begin(), fresh.system_dirs.end());
  if (!fresh.archs.empty()) flags.archs.clear();
  for (const std::string& arch : fresh.archs) {
    if (std::ranges::count(flags.archs, arch) == 0) flags.archs.push_back(arch);
  }
  return {};
}

Result<> apply(const Strings& words, Flags& flags, std::string_view folder) {
  const auto expanded = expand_response_files(words, folder);
  if (!expanded) return expanded.error();
  const auto arguments = parse_arguments(*expanded, group::flags);
  if (!arguments) return arguments.error();
  if (const auto stray = arguments->last(Option::input))
    return Error{concat("'", *stray, "' is not an option")};
  return apply(*arguments, flags, folder);
}

bool matches_pattern(std::string_view path, std::string_view folder, std::string_view pattern) {
  const std::string absolute = absolute_path(path);
  if (!is_within(absolute, folder)) return false;
  if (pattern.ends_with('/')) pattern.remove_suffix(1);
  const bool anchored = contains(pattern, "/");
  if (!consume(pattern, "./")) consume(pattern, "/");
  const std::string glob(pattern);
  const int mode = contains(glob, "**") ? 0 : FNM_PATHNAME;
  const std::string at_no_depth = replace_all(glob, "**/", "");
  for (std::string part = relative_path(absolute, folder); !part.empty(); part = parent_path(part)) {
    const std::string subject = anchored ? part : file_name(part);
    if (fnmatch(glob.c_str(), subject.c_str(), mode) == 0) return true;
    if (fnmatch(at_no_depth.c_str(), subject.c_str(), FNM_PATHNAME) == 0) return true;
  }
  return false;
}

}  // namespace glyphcc
