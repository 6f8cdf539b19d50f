// Maps the values of `-x` and the extensions of files to languages, and the values of `-std` to editions.
#include "options/language.h"

#include "os/paths.h"

namespace glyphcc {
namespace {

struct LanguageInfo {
  Language language;
  std::string_view names, extensions;
};

constexpr LanguageInfo languages[] = {
    {Language::unstated, "none", ""},
    {Language::cuda, "cu cuda", ".cu"},
    {Language::opencl, "cl", ".cl .clh .CL .CLH"},
    {Language::c, "c", ".c"},
    {Language::cxx, "c++", ".cpp .cc .cxx .c++ .cp .C .CPP"},
    {Language::c_header, "c-header", ".h"},
    {Language::cxx_header, "c++-header", ".hh .hpp .hxx .h++ .H .hp .HPP .tcc"},
};

}  // namespace

Language language_named(std::string_view name) {
  for (const LanguageInfo& one : languages) {
    if (is_listed(name, one.names)) return one.language;
  }
  return Language::other;
}

Language language_of(std::string_view path) {
  for (const LanguageInfo& one : languages) {
    if (is_listed(extension(path), one.extensions)) return one.language;
  }
  return Language::other;
}

std::string to_string(Edition edition) {
  return concat(edition < Edition::cxx11 ? "c++0" : "c++", static_cast<int>(edition));
}

Edition Standard::edition() const {
  using enum Edition;
  constexpr std::pair<Edition, std::string_view> editions[] = {{cxx03, "98 03"}, {cxx11, "11 0x"},
                                                               {cxx14, "14 1y"}, {cxx17, "17 1z"},
                                                               {cxx20, "20 2a"}, {cxx23, "23 2b"}};
  std::string_view year = spelling;
  if (!consume(year, "c++") && !consume(year, "gnu++")) return unknown;
  for (const auto& [edition, years] : editions) {
    if (is_listed(year, years)) return edition;
  }
  return unknown;
}

std::string Standard::opencl_version() const {
  return spelling.starts_with("CL") || spelling.starts_with("cl") ? spelling.substr(2) : "";
}

}  // namespace glyphcc
