// The result must be an array that outlives the call, as `__func__` does, so it cannot be the temporary that
// a constexpr function returns. No declaration fits into an expression either, and before C++20 no array is a
// template argument. So the text goes to a template as a fixed number of integers, and comes out as the
// static member of another.
#include "source/function_names.h"

#include <algorithm>

#include "source/directives.h"

namespace glyphcc {
namespace {

constexpr std::string_view function_names_namespace = "__glyphcc";

/// A longer text with a mangled name in it is demangled when the program runs.
constexpr int packed_words = 64;

// The long names in capitals are blanks, which `function_names_prelude` fills in.
constexpr std::string_view run_time_part = R"(
typedef unsigned long long word;
__FUNCTION __CONSTEXPR int at(const char* s, int i) { return i < 0 ? 0 : s[i] & 255; }
__FUNCTION __CONSTEXPR int at(const word* s, int i) { return i < 0 ? 0 : int(s[i / 8] >> i % 8 * 8 & 255); }
__FUNCTION __CONSTEXPR bool in_name(int c) { return c == '_' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z'); }
__FUNCTION __CONSTEXPR int digit(int c) { return c >= '0' && c <= '9' ? c - '0' : c >= 'A' && c <= 'F' ? c - 'A' + 10 : -1; }
template <class T> __FUNCTION __CONSTEXPR int pair(const T* s, int i) {
  return digit(at(s, i)) < 0 || digit(at(s, i + 1)) < 0 ? -1 : digit(at(s, i)) * 16 + digit(at(s, i + 1));
}
template <class T> __FUNCTION __CONSTEXPR int four(const T* s, int i) {
  return pair(s, i) < 0 || pair(s, i + 2) < 0 ? -1 : pair(s, i) * 256 + pair(s, i + 2);
}
__FUNCTION __CONSTEXPR int known(int c) { return __IS_KNOWN ? c : 0; }
template <class T> __FUNCTION __CONSTEXPR int escape(const T* s, int i) {
  return at(s, i) != '_' || __IS_WRITTEN_SO ? 0
         : at(s, i + 1) == 'u' ? known(four(s, i + 2))
         : at(s, i + 1) == 'U' && four(s, i + 2) > 0 && four(s, i + 2) <= 16 && four(s, i + 6) >= 0
             ? known(four(s, i + 2) << 16 | four(s, i + 6)) : 0;
}
__FUNCTION __CONSTEXPR int escape_size(int c) { return c > 0xFFFF ? 10 : 6; }
__FUNCTION __CONSTEXPR int utf8_size(int c) { return c < 0x800 ? 2 : c < 0x10000 ? 3 : 4; }
__FUNCTION __CONSTEXPR int utf8_byte(int c, int k) {
  return k >= utf8_size(c) ? -1 : (k == 0 ? 0xF00 >> utf8_size(c) & 0xF0 : 0x80) | (c >> 6 * (utf8_size(c) - 1 - k) & 63);
}
typedef const char unsized[];
template <word Key> struct late {
  template <int N> __FUNCTION static unsized& of(const char (&s)[N]) {
    static word owners[16];
    static char texts[16][N];
    int slot = 0, first = 0, size = 0;
    while (first < N && !escape(s, first)) ++first;
    if (first == N) return *(unsized*)(const void*)s;
    for (; slot < 15; ++slot) {
      word owner, *cell = owners + slot;
      __CLAIM_CELL;
      if (owner == 0 || owner == (word)s) break;
    }
    for (int i = 0; i < N;) {
      const int c = escape(s, i);
      for (int k = 0; k < (c ? utf8_size(c) : 1); ++k) texts[slot][size++] = c ? char(utf8_byte(c, k)) : s[i];
      i += c ? escape_size(c) : 1;
    }
    return *(unsized*)(const void*)texts[slot];
  }
};
template <class A, class B> __FUNCTION __CONSTEXPR const B& is(const A&, const B& restored) { return restored; }
__FUNCTION __CONSTEXPR unsized& is(const char*, unsized& restored) { return restored; }
)";

constexpr std::string_view constant_part = R"(
template <int N> __FUNCTION constexpr word w(const char (&s)[N], int i, int k = 0) {
  return k == 8 || i * 8 + k >= N ? 0 : word(at(s, i * 8 + k)) | w(s, i, k + 1) << 8;
}
__FUNCTION constexpr bool has_escape(const char* s, int i, int n) {
  return n == 1 ? escape(s, i) != 0 : has_escape(s, i, n / 2) || has_escape(s, i + n / 2, n - n / 2);
}
__FUNCTION constexpr int byte_for(const word* s, int i, int back) {
  return back == 10 ? at(s, i)
         : escape(s, i - back) && back < escape_size(escape(s, i - back)) ? utf8_byte(escape(s, i - back), back)
         : byte_for(s, i, back + 1);
}
template <word... W> struct packed {
  struct array { word all[sizeof...(W)]; };
  __FUNCTION static constexpr array words() { return {{W...}}; }
};
__STORAGE
template <int Byte> struct one { typedef chars<char(Byte)> type; };
template <> struct one<-1> { typedef chars<> type; };
template <class A, class B> struct both;
template <char... A, char... B> struct both<chars<A...>, chars<B...> > { typedef chars<A..., B...> type; };
template <class S, int I, int N>
struct part : both<typename part<S, I, N / 2>::type, typename part<S, I + N / 2, N - N / 2>::type> {};
template <class S, int I> struct part<S, I, 1> : one<byte_for(S::words().all, I, 0)> {};
struct same { template <class T> __FUNCTION static constexpr const T& of(const T& s) { return s; } };
template <int Way, int N, word... W> struct text : same {};
template <int N, word... W> struct text<1, N, W...> : part<packed<W...>, 0, N>::type {};
template <int N, word First, word... W> struct text<2, N, First, W...> : late<First> {};
)";

/// nvcc lets device code read no static member, and NVRTC has no variable templates in C++11.
constexpr std::string_view member_storage = R"(
template <char... C> struct chars {
  typedef const char array[sizeof...(C)];
  static constexpr array value = {C...};
  __FUNCTION static constexpr array& of(const char*) { return value; }
};
template <char... C> constexpr typename chars<C...>::array chars<C...>::value;
)";

constexpr std::string_view variable_storage = R"(
template <char... C> __VARIABLE constexpr char value[sizeof...(C)] = {C...};
template <char... C> struct chars {
  typedef const char array[sizeof...(C)];
  __FUNCTION static constexpr array& of(const char*) { return value<C...>; }
};
)";

/// The host's has a name of its own, since nvcc's copy for the host compiler has the other.
std::string namespace_for(NameReader reader) {
  return concat(function_names_namespace, reader.kind == NameReader::Kind::host ? "_host" : "");
}

/// `code` with each name that it declares made a reserved one, which no macro of the user's can have.
std::string with_reserved_names(const std::string& code) {
  constexpr std::string_view keywords =
      "bool break char class const constexpr for if int long return sizeof static struct template typedef "
      "typename unsigned void while false";
  Rewriter rewriter(code, Mapping::drop);
  Lexer lexer(code);
  for (Token token = lexer.next(); token.kind != Token::Kind::end; token = lexer.next()) {
    const std::string_view word = token.range.in(code);
    if (token.kind == Token::Kind::word && !word.starts_with("__") && !is_listed(word, keywords))
      rewriter.replace(token.range, concat("__g_", word));
  }
  return std::move(rewriter).finish().text;
}

/// A condition for whether the escape at `s[i]` is part of a name that the user wrote in ASCII.
std::string written_so(const NameTable& names) {
  std::string any = "false";
  for (const std::string& name : names.ascii_names) {
    for (size_t escape = name.find('_'); escape != std::string::npos; escape = name.find('_', escape + 1)) {
      const auto character = [&](size_t at) { return concat("at(s, i - ", escape + 1, " + ", at, ')'); };
      any += concat(" || (!in_name(", character(0), ')');
      for (size_t at = 0; at < name.size(); ++at)
        any += concat(" && ", character(at + 1), " == '", name[at], '\'');
      any += concat(" && !in_name(", character(name.size() + 1), "))");
    }
  }
  return any;
}

}  // namespace

std::vector<SourceRange> function_name_uses(const std::string& text) {
  std::vector<SourceRange> uses;
  if (!contains(text, "__func__") && !contains(text, "_FUNCTION__")) return uses;
  for (LineReader reader(text); const Line* line = reader.next();) {
    if (line->is_directive() && (line->directive != "define" || line->operands().empty())) continue;
    for (const Token& token : line->is_directive() ? line->operands().subspan(1) : line->tokens) {
      const std::string_view word = token.range.in(text);
      if (word.starts_with("__") && is_listed(word, "__func__ __FUNCTION__ __PRETTY_FUNCTION__"))
        uses.push_back(token.range);
    }
  }
  return uses;
}

std::string function_names_prelude(const NameTable& names, NameReader reader) {
  const NameReader::Kind kind = reader.kind;
  const bool is_nvcc = kind == NameReader::Kind::nvcc_host_pass || kind == NameReader::Kind::nvcc_device_pass;
  const bool on_device = kind == NameReader::Kind::nvcc_device_pass || kind == NameReader::Kind::nvrtc;
  std::string known = "false";
  for (const char32_t c : names.characters) known += concat(" || c == ", uint32_t{c});
  const std::pair<std::string_view, std::string> blanks[] = {
      {"__STORAGE", with_reserved_names(std::string(is_nvcc ? variable_storage : member_storage))},
      {"__VARIABLE", on_device ? "__attribute__((device))" : ""},
      {"__FUNCTION", is_nvcc     ? "__attribute__((host)) __attribute__((device))"
                     : on_device ? "__device__"
                                 : ""},
      {"__CONSTEXPR", reader.has_constants ? "constexpr" : "inline"},
      {"__CLAIM_CELL",
       on_device
           ? R"(asm volatile("atom.cas.b64 %0, [%1], 0, %2;" : "=l"(__g_owner) : "l"(__g_cell), "l"(__g_s)))"
           : "__g_owner = __sync_val_compare_and_swap(__g_cell, 0, (__g_word)__g_s)"},
      {"\n", " "},
      {"__IS_KNOWN", with_reserved_names(known)},
      {"__IS_WRITTEN_SO", with_reserved_names(written_so(names))}};
  std::string text = with_reserved_names(concat(run_time_part, reader.has_constants ? constant_part : ""));
  for (const auto& [blank, filling] : blanks) text = replace_all(text, blank, filling);
  return concat("namespace ", namespace_for(reader), " {", text, '}');
}

std::string wrapped_function_name(std::string_view variable, std::string_view site, NameReader reader) {
  const std::string scope = namespace_for(reader) + "::";
  const std::string size = concat("sizeof(", variable, ')');
  std::string type = concat("late<", site, '>');
  if (reader.has_constants) {
    type = concat("text<(!", scope, "has_escape(", variable, ", 0, ", size, ") ? 0 : ", size,
                  " <= ", packed_words * 8, " ? 1 : 2), ", size);
    for (int word = 0; word < packed_words; ++word)
      type += concat(',', scope, "w(", variable, ',', word, ')');
    type += '>';
  }
  return with_reserved_names(concat(scope, "is(", variable, ", ", scope, type, "::of(", variable, "))"));
}

std::string with_function_names_unwrapped(const std::string& text) {
  const std::string opening = concat(function_names_namespace, "::__g_is(");
  Rewriter rewriter(text, Mapping::drop);
  Lexer lexer(text);
  for (size_t at = text.find(opening); at != std::string::npos;
       at = text.find(opening, rewriter.cursor().value())) {
    lexer.seek(SourceOffset(at + opening.size()));
    const Token variable = lexer.next();
    Token token = variable;
    for (int depth = 1; depth > 0 && token.kind != Token::Kind::end;) {
      token = lexer.next();
      depth += int{token.kind == Token::Kind::open} - int{token.kind == Token::Kind::close};
    }
    const SourceRange whole{SourceOffset(at), token.range.end};
    rewriter.replace(
        whole, concat(variable.range.in(text), std::string(std::ranges::count(whole.in(text), '\n'), '\n')));
  }
  return std::move(rewriter).finish().text;
}

}  // namespace glyphcc
