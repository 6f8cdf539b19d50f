// From the bytes of a file to UTF-8, and back.
#include "text/decode.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/utf16.h>

#include "base/strings.h"
#include "os/files.h"
#include "os/platform.h"
#include "os/system_charset.h"
#include "text/unicode.h"

namespace glyphcc {
namespace {

using namespace std::string_view_literals;

/// Stands in UTF-16 for a byte that does not decode; no converter gives a lone surrogate itself.
constexpr UChar bad_byte = 0xDCFF;

struct Encoding {
  std::shared_ptr<UConverter> converter;  ///< Null for UTF-8.
  size_t mark = 0;                        ///< The size of the byte-order mark.
};

/// The charset that a byte-order mark names, and the mark's size.
std::pair<std::string_view, size_t> read_mark(std::string_view bytes) {
  // ICU's own detection also takes "+/v8" for a mark of UTF-7, which is plain source text.
  constexpr std::pair<std::string_view, std::string_view> marks[] = {
      {"\xEF\xBB\xBF", "UTF-8"}, {"\xFF\xFE\0\0"sv, "UTF-32LE"}, {"\0\0\xFE\xFF"sv, "UTF-32BE"},
      {"\xFF\xFE", "UTF-16LE"},  {"\xFE\xFF", "UTF-16BE"},       {"\x84\x31\x95\x33", "GB18030"}};
  for (const auto& [mark, name] : marks) {
    if (bytes.starts_with(mark)) return {name, mark.size()};
  }
  return {};
}

/// ICU takes these names for IBM's code pages, where everyone else means Microsoft's.
const char* everyday_meaning(const std::string& name) {
  constexpr std::pair<const char*, const char*> meanings[] = {
      {"cp949", "windows-949"}, {"uhc", "windows-949"}, {"cp950", "windows-950"},
      {"cp874", "windows-874"}, {"cp65001", "UTF-8"},   {"utf-8-sig", "UTF-8"}};
  for (const auto& [everyday, meant] : meanings) {
    if (ucnv_compareNames(name.c_str(), everyday) == 0) return meant;
  }
  return name.c_str();
}

void mark_bad_bytes(const void* /*context*/, UConverterToUnicodeArgs* args, const char* /*bytes*/,
                    int32_t count, UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  *status = U_ZERO_ERROR;
  const std::u16string marks(count, bad_byte);
  ucnv_cbToUWriteUChars(args, marks.data(), count, 0, status);
}

Result<Encoding> open_encoding(std::string_view bytes, std::string_view charset) {
  const auto [marked, mark] = read_mark(bytes);
  consume(charset, iconv_prefix);
  const std::string name(mark != 0 ? marked : charset);
  Encoding encoding{.mark = mark};
  if (name.empty() || name == "UTF-8") return encoding;
  UErrorCode status = U_ZERO_ERROR;
  encoding.converter.reset(ucnv_open(everyday_meaning(name), &status), ucnv_close);
  UConverter* converter = encoding.converter.get();
  ucnv_setToUCallBack(converter, mark_bad_bytes, nullptr, nullptr, nullptr, &status);
  ucnv_setFromUCallBack(converter, UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  if (U_FAILURE(status)) {
    return Error{concat("unknown charset '", name,
                        "'; give --input-charset a name such as utf-8, latin1, cp1252, ",
                        "cp932, cp949, gbk or utf-16le")};
  }
  if (ucnv_getType(converter) == UCNV_UTF8) encoding.converter.reset();
  return encoding;
}

/// Whether this is a table-driven charset built on ASCII, as opposed to EBCDIC or a stateful one.
bool extends_ascii(UConverter* converter) {
  const UConverterType type = ucnv_getType(converter);
  UErrorCode status = U_ZERO_ERROR;
  std::array<UChar, 4> probe{};
  ucnv_toUChars(converter, probe.data(), probe.size(), "a", 1, &status);
  return (type == UCNV_SBCS || type == UCNV_MBCS) && probe[0] == u'a';
}

/// Calls `emit(character, offset of its first byte)` for each character of `bytes`.
template <class Emit>
void convert(UConverter* converter, std::string_view bytes, Emit emit) {
  const bool keep_ascii = extends_ascii(converter);
  ucnv_reset(converter);
  std::array<UChar, 4096> units{};
  std::array<int32_t, units.size()> offsets{};
  const char* source = bytes.begin();
  UChar lead = 0;
  size_t origin = 0;
  for (UErrorCode status = U_BUFFER_OVERFLOW_ERROR; status == U_BUFFER_OVERFLOW_ERROR;) {
    status = U_ZERO_ERROR;
    const size_t base = source - bytes.begin();
    UChar* end = units.data();
    ucnv_toUnicode(converter, &end, units.data() + units.size(), &source, bytes.end(), offsets.data(), true,
                   &status);
    for (ptrdiff_t i = 0; i < end - units.data(); ++i) {
      if (offsets[i] >= 0 && lead == 0) origin = base + offsets[i];
      const UChar unit = units[i];
      if (U16_IS_LEAD(unit)) {
        lead = unit;
      } else if (U16_IS_TRAIL(unit)) {
        emit(lead != 0 ? U16_GET_SUPPLEMENTARY(lead, unit) : undecodable, origin);
        lead = 0;
      } else {  // Some tables turn a backslash into a currency sign, or swap control characters.
        emit(keep_ascii && offsets[i] >= 0 && is_ascii(bytes[origin]) ? char32_t(bytes[origin])
                                                                      : char32_t{unit},
             origin);
      }
    }
  }
}

/// Decodes `bytes`, which have no byte-order mark. If `origins` is given, it gets the offset in `bytes` that
/// each byte of the result came from.
std::string to_utf8(std::string_view bytes, UConverter* converter, std::vector<uint32_t>* origins) {
  std::string text;
  text.reserve(bytes.size());
  bool after_return = false;
  const auto emit = [&](char32_t c, size_t origin) {
    if (std::exchange(after_return, c == '\r') && c == '\n') return;
    if (c < 0x80 || !converter) {
      text += c == '\r' ? '\n' : static_cast<char>(c);
    } else if (c == undecodable) {
      text += '\xFF';
    } else {
      append_utf8(text, c);
    }
    if (origins) origins->resize(text.size(), origin);
  };
  if (converter) {
    convert(converter, bytes, emit);
  } else {
    for (size_t at = 0; at < bytes.size(); ++at) emit(static_cast<uint8_t>(bytes[at]), at);
  }
  return text;
}

/// Empty if the charset lacks one of the characters.
std::string through_table(std::string_view text, UConverter* converter) {
  std::string bytes(text.size() * 8 + 16, '\0');
  UErrorCode status = U_ZERO_ERROR;
  const int32_t size =
      ucnv_fromAlgorithmic(converter, UCNV_UTF8, bytes.data(), static_cast<int32_t>(bytes.size()),
                           text.begin(), static_cast<int32_t>(text.size()), &status);
  bytes.resize(U_SUCCESS(status) ? size : 0);
  return bytes;
}

/// Characters that the charset lacks are left out, so a caller must read the result back.
std::string from_utf8(std::string_view text, UConverter* converter) {
  if (!converter) return std::string(text);
  if (!extends_ascii(converter)) return through_table(text, converter);
  std::string bytes;
  while (!text.empty()) {
    const bool plain = is_ascii(text.front());
    const size_t size =
        std::ranges::find_if(text, [&](char c) { return is_ascii(c) != plain; }) - text.begin();
    bytes += plain ? std::string(text.substr(0, size)) : through_table(text.substr(0, size), converter);
    text.remove_prefix(size);
  }
  return bytes;
}

/// Whether some stretch of non-ASCII bytes is UTF-8 with two or more characters of three bytes, which a
/// double-byte charset hardly ever gives by chance.
bool has_long_utf8(std::string_view bytes) {
  int count = 0;
  bool is_valid = true;
  for (size_t at = 0; at < bytes.size();) {
    const char32_t c = next_character(bytes, at);
    is_valid = is_valid && c != undecodable;
    count += c >= 0x800 ? 1 : 0;
    if (c >= 0x80 && at < bytes.size()) continue;
    if (is_valid && count >= 2) return true;
    count = 0;
    is_valid = true;
  }
  return false;
}

}  // namespace

Result<> validate_charset(std::string_view charset) {
  if (const auto encoding = open_encoding({}, charset); !encoding) return encoding.error();
  return {};
}

bool is_utf8_charset(std::string_view charset) {
  consume(charset, iconv_prefix);
  return ucnv_compareNames(std::string(charset).c_str(), "UTF-8") == 0;
}

Result<std::string> decode(std::string bytes, std::string_view charset) {
  if (consume(charset, iconv_prefix) && !is_windows && !has_mark(bytes) && !is_utf8_charset(charset)) {
    const auto text = through_iconv(std::move(bytes), std::string(charset));
    if (!text)
      return Error{concat("unknown charset '", charset, "'; give -finput-charset one that 'iconv -l' lists")};
    return to_utf8(*text, nullptr, nullptr);
  }
  const auto encoding = open_encoding(bytes, charset);
  if (!encoding) return encoding.error();
  bytes.erase(0, encoding->mark);
  if (!encoding->converter && !contains(bytes, "\r")) return bytes;
  return to_utf8(bytes, encoding->converter.get(), nullptr);
}

Result<std::string> read_text(std::string_view path, std::string_view charset, uint64_t limit) {
  auto bytes = read_file(path, limit);
  return bytes ? decode(std::move(*bytes), charset) : bytes;
}

bool has_mark(std::string_view bytes) { return read_mark(bytes).second != 0; }

std::optional<std::string> decode_exactly(std::string_view bytes, std::string_view charset) {
  const auto encoding = open_encoding(bytes, charset);
  if (!encoding) return std::nullopt;
  bytes.remove_prefix(encoding->mark);
  UConverter* converter = encoding->converter.get();
  std::string text(converter ? "" : bytes);
  if (converter) {
    convert(converter, bytes, [&](char32_t c, size_t /*origin*/) {
      c == undecodable ? text.push_back('\xFF') : append_utf8(text, c);
    });
  }
  return is_utf8(text) && from_utf8(text, converter) == bytes ? std::optional(text) : std::nullopt;
}

bool is_built_on_ascii(std::string_view charset) {
  const auto encoding = open_encoding({}, charset);
  UConverter* converter = encoding ? encoding->converter.get() : nullptr;
  return encoding && (!converter || ucnv_getType(converter) == UCNV_LATIN_1 || extends_ascii(converter));
}

std::optional<std::string> encode(std::string_view text, std::string_view charset) {
  const auto encoding = open_encoding({}, charset);
  if (!encoding) return std::nullopt;
  std::string bytes = from_utf8(text, encoding->converter.get());
  return to_utf8(bytes, encoding->converter.get(), nullptr) == text ? std::optional(bytes) : std::nullopt;
}

bool may_be_legacy(std::string_view bytes, std::string_view charset) {
  const auto text = is_ascii(bytes) ? std::nullopt : decode_exactly(bytes, charset);
  return text && *text != bytes && utf16_length(*text) < bytes.size() &&
         std::ranges::none_of(bytes, [](char c) { return static_cast<uint8_t>(c) >= 0xE0; });
}

std::string doubt_about(std::string_view text, std::string_view bytes, std::string_view charset,
                        bool is_certain) {
  consume(charset, iconv_prefix);
  if (!is_utf8(text)) return concat("some of it is not ", charset.empty() ? "UTF-8" : charset);
  const auto unaided = decode(std::string(bytes), {});
  if (unaided && *unaided == text) return {};  // The charset has made no difference.

  // A NUL or an escape shows UTF-16 or ISO-2022, whose bytes may be valid UTF-8 by chance.
  if (is_utf8(bytes) && bytes.find_first_of({"\0\x1B", 2}) == std::string_view::npos &&
      !(is_certain && may_be_legacy(bytes, charset)))
    return concat("it is read as ", charset, ", but looks like UTF-8");
  if (contains(bytes, "\n") && !contains(text, "\n"))
    return concat("as ", charset, " it would lose its line ends, which suggests another charset");
  size_t characters = 0;
  for (size_t at = 0; at < text.size(); ++characters) {
    if (const char32_t c = next_character(text, at); c >= 0x80 && c < 0xA0)
      return concat("as ", charset, " it has the control ", describe(c), ", which suggests another charset");
  }
  if (is_certain) return {};
  if (characters != replace_all(bytes, "\r\n", "\n").size())
    return has_long_utf8(bytes) ? concat("it is read as ", charset, ", but part of it looks like UTF-8") : "";
  // With one byte for each character, a UTF-8 sequence hardly ever comes about by chance.
  for (size_t at = 0; at < bytes.size();) {
    if (const char32_t c = next_character(bytes, at); c >= 0x80 && c != undecodable)
      return concat("it is read as ", charset, ", but part of it looks like UTF-8");
  }
  return {};
}

Result<std::string> edit_encoded(std::string_view bytes, std::string_view charset,
                                 const std::vector<Replacement>& replacements) {
  const auto encoding = open_encoding(bytes, charset);
  if (!encoding) return encoding.error();
  UConverter* converter = encoding->converter.get();
  const std::string_view body = bytes.substr(encoding->mark);
  std::vector<uint32_t> origins;
  const std::string text = to_utf8(body, converter, &origins);
  origins.push_back(body.size());
  // The ranges count in the text that `decode` gives, which iconv may have read otherwise.
  if (const auto read = decode(std::string(bytes), charset); !read || *read != text) {
    return Error{
        "iconv and ICU read this file differently; make the change by hand, or name its charset in "
        ".glyphcc.yaml",
        Status::source_error};
  }

  const size_t first_end = text.find('\n');
  const std::string_view at_end = first_end == std::string::npos ? "" : body.substr(origins[first_end]);
  std::string_view line_end = "\n";
  for (const std::string_view other : {"\r", "\r\n"}) {
    if (at_end.starts_with(from_utf8(other, converter))) line_end = other;
  }
  std::vector<Replacement> encoded;
  encoded.reserve(replacements.size());
  for (const auto& [range, fresh] : replacements) {
    // To `rewrite`, the source is now the file's own bytes.
    const auto in_body = [&](SourceOffset at) { return SourceOffset(origins[at.value()]); };
    encoded.push_back({{in_body(range.begin), in_body(range.end)},
                       from_utf8(replace_all(fresh, "\n", line_end), converter)});
  }
  const std::string edited = rewrite(body, {}, encoded).text;
  if (to_utf8(edited, converter, nullptr) != rewrite(text, {}, replacements).text) {
    return Error{"the change cannot be written in the file's encoding; make it by hand",
                 Status::source_error};
  }
  return concat(bytes.substr(0, encoding->mark), edited);
}

}  // namespace glyphcc
