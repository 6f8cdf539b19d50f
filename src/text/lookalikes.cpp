// Characters and names that look like others.
#include "text/lookalikes.h"

#include <algorithm>

#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/uspoof.h>

#include "base/strings.h"
#include "text/unicode.h"

namespace glyphcc {
namespace {

const USpoofChecker* spoof_checker() {
  static const USpoofChecker* const checker = [] {
    UErrorCode status = U_ZERO_ERROR;
    return uspoof_open(&status);
  }();
  return checker;
}

struct Meaning {
  std::u32string_view characters;
  std::string_view ascii;
  bool certain;
};

/// ICU's tables go by shape, which makes `×` an x. These go by what a formula means. Between vectors, `×`
/// and `⋅` mean other products than `*` does.
constexpr Meaning meanings[] = {
    {U"−‐‑‒–", "-", true},  {U"∗", "*", true},      {U"÷∕⁄", "/", true},    {U"≤⩽≦", "<=", true},
    {U"≥⩾≧", ">=", true},   {U"≠", "!=", true},     {U"“”„‟", "\"", false}, {U"‘’‚‛", "'", false},
    {U"—―", "-", false},    {U"×⋅∙•", "*", false},  {U"∣│", "|", false},    {U"≡", "==", false},
    {U"→", "->", false},    {U"¬", "!", false},     {U"∧", "&&", false},    {U"∨", "||", false},
    {U"≪«《", "<<", false}, {U"≫»》", ">>", false}, {U"。", ".", false},    {U"、", ",", false},
    {U"【", "[", false},    {U"】", "]", false},    {U"¥￥₩", "\\", false},
};

bool is_punctuation(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](char c) { return c > ' ' && c < 0x7F && !is_word(c); });
}

}  // namespace

std::optional<Lookalike> lookalike(char32_t c) {
  for (const Meaning& meaning : meanings) {
    if (meaning.characters.find(c) != std::u32string_view::npos) {
      return Lookalike{std::string(meaning.ascii), meaning.certain};
    }
  }
  std::string text;
  append_utf8(text, c);
  const std::string plain = to_nfkc(text);
  const int kind = u_getIntPropertyValue(static_cast<UChar32>(c), UCHAR_DECOMPOSITION_TYPE);
  // A quote or a backslash would change how the rest of the line is read.
  const bool same_character = kind == U_DT_WIDE || kind == U_DT_SMALL || kind == U_DT_CANONICAL;
  if (same_character && is_ascii(plain)) return Lookalike{plain, !contains("\"'\\`", plain)};
  if (kind == U_DT_SUPER || kind == U_DT_SUB) return std::nullopt;
  if (is_punctuation(plain)) return Lookalike{plain, plain == "..."};
  if (const std::string shape = skeleton(text); is_punctuation(shape)) {
    return Lookalike{.ascii = shape == "''" ? "\"" : shape, .certain = false};
  }
  if (u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_DASH))
    return Lookalike{.ascii = "-", .certain = false};
  return std::nullopt;
}

std::string skeleton(std::string_view name) {
  std::string out(name.size() * 2 + 16, '\0');
  for (;;) {
    UErrorCode status = U_ZERO_ERROR;
    out.resize(uspoof_getSkeletonUTF8(spoof_checker(), 0, name.begin(), static_cast<int32_t>(name.size()),
                                      out.data(), static_cast<int32_t>(out.size()), &status));
    if (status != U_BUFFER_OVERFLOW_ERROR) return U_SUCCESS(status) ? out : std::string(name);
  }
}

bool mixes_scripts(std::string_view name) {
  UScriptCode seen = USCRIPT_COMMON;
  for (size_t at = 0; at < name.size();) {
    UErrorCode status = U_ZERO_ERROR;
    UScriptCode script = uscript_getScript(static_cast<UChar32>(next_character(name, at)), &status);
    if (script == USCRIPT_COMMON || script == USCRIPT_INHERITED) continue;
    // Japanese, Korean and Chinese each write these together with Han.
    if (script == USCRIPT_HIRAGANA || script == USCRIPT_KATAKANA || script == USCRIPT_HANGUL ||
        script == USCRIPT_BOPOMOFO) {
      script = USCRIPT_HAN;
    }
    if (seen != USCRIPT_COMMON && script != seen) return true;
    seen = script;
  }
  return false;
}

bool is_confusing_pair(std::string_view first, std::string_view second) {
  if (mixes_scripts(first) || mixes_scripts(second)) return true;
  return !is_ascii(first) && !is_ascii(second) && to_nfkc(first) == to_nfkc(second);
}

std::vector<size_t> unpaired_bidi_controls(std::string_view text) {
  std::vector<size_t> unpaired;
  if (!contains(text, "\xE2\x80") && !contains(text, "\xE2\x81")) return unpaired;
  std::vector<size_t> open;
  std::vector<size_t> isolates;  // How many controls were open before each open isolate.
  for (size_t at = 0; at < text.size();) {
    const size_t begin = at;
    const char32_t c = next_character(text, at);
    if (c >= 0x2066 && c <= 0x2068) {
      isolates.push_back(open.size());
      open.push_back(begin);
    } else if (c >= 0x202A && c <= 0x202E && c != 0x202C) {
      open.push_back(begin);
    } else if (c == 0x202C && open.size() > (isolates.empty() ? 0 : isolates.back() + 1)) {
      open.pop_back();
    } else if (c == 0x2069 && !isolates.empty()) {
      open.resize(isolates.back());
      isolates.pop_back();
    }
    if ((c == '\n' || at == text.size()) && !open.empty()) {
      unpaired.push_back(open.front());
      open.clear();
      isolates.clear();
    }
  }
  return unpaired;
}

}  // namespace glyphcc
