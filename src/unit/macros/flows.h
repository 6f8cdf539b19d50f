// Follows words through macros to a sink: a place where their ASCII spelling would mean something else.
//
// No macro is expanded. Each is summed up by what any of its definitions does with each argument, so the
// work is linear in the text, and covers the branches that the preprocessor does not take.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "source/normalize.h"
#include "source/outline.h"

namespace glyphcc {

struct Sink {
  enum class Kind : uint8_t {
    text,    ///< The operand of `#`.
    names,   ///< A string that holds names.
    unseen,  ///< Nothing but the arguments of `macros`.
  };
  Kind kind = Kind::text;

  /// Macros with no definition at hand, whose arguments all count as a part of the sink.
  std::vector<std::string_view> macros;

  /// Whether it is a fault for this word to reach the sink.
  std::function<bool(const Word&)> is_harmed = [](const Word& word) { return !is_clean(word.text); };
};

/// The definitions of all the outlines.
std::vector<const Definition*> definitions_of(const PerFile<Outline>& outlines);

/// Calls `visit(callee, arguments, end)` for each pair of parentheses, with the indices of the word before it
/// and of the closing one.
void for_each_call(Words words, const std::function<void(size_t, std::span<const Words>, size_t)>& visit);

class Flows {
 public:
  /// What `definitions` point to must outlive it.
  Flows(const std::vector<const Definition*>& definitions, Sink sink);

  /// The name of each call in `words` that brings a harmed word to the sink, in order.
  [[nodiscard]] std::vector<SourceRange> harmful_calls(Words words) const;

  /// Whether the word is harmed, or is a macro whose expansion may hold one that is.
  [[nodiscard]] bool holds_harmed(const Word& word) const;

  /// Whether any argument of this macro may reach the sink.
  [[nodiscard]] bool sinks_arguments(std::string_view name) const;

  /// Whether only a `#` in the macro's own definitions can do harm with these arguments.
  [[nodiscard]] bool harms_only_directly(std::string_view name, std::span<const Words> arguments) const;

 private:
  /// A bit for each argument of a macro. The last bit stands for all from there on.
  using ArgumentSet = uint64_t;

  /// Where the words of an argument in a macro's body come from.
  struct Origin {
    ArgumentSet arguments = 0;  ///< The macro's own.
    bool harmed_word = false;   ///< The body itself.
  };

  /// A macro calls its argument `callee`, as the list of an X-macro does, and fills these `places`.
  struct Callback {
    size_t callee = 0;
    ArgumentSet places = 0;
    bool is_computed = false;  ///< The argument only goes into the making of the callee's name.
    auto operator<=>(const Callback&) const = default;
  };

  struct Macro {
    ArgumentSet as_written = 0;  ///< These reach the sink as they stand.
    ArgumentSet expanded = 0;    ///< These reach it after their own macros have been expanded.
    std::map<Callback, Origin> callbacks;
  };

  /// `word` is null for a harmed word of the callee's own body.
  using Visit = std::function<void(const Word& callee, const Word* word, bool expanded)>;
  void for_each_sunk(Words words, const Visit& visit) const;
  void for_each_sunk_by_callback(Words words, const Visit& visit) const;
  [[nodiscard]] const Macro* find(std::string_view name) const;
  [[nodiscard]] bool may_give_sinker(Words words, size_t at) const;
  void learn(const Definition& definition);
  void learn_computed_calls(const Definition& definition);
  void learn_callbacks(const Definition& definition);
  void add_callback(const Definition& definition, Callback callback, Origin origin);
  void grow(ArgumentSet& known, ArgumentSet more);

  Sink sink_;
  std::unordered_map<std::string_view, Macro> macros_;
  std::unordered_set<std::string_view> harmed_;  ///< The macros whose expansion holds a harmed word.
  std::unordered_set<std::string_view> always_;  ///< Those that do harm whatever their arguments are.
  std::set<std::string_view> sinkers_;           ///< Those of which an argument may reach the sink.
  std::unordered_set<std::string_view> naming_;  ///< Those whose expansion may leave one of these uncalled.
  const Macro unknown_sinker_{.expanded = ~ArgumentSet{0}};
  bool has_grown_ = false;
};

}  // namespace glyphcc
