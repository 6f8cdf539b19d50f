// Sums up each macro until nothing more is learned, and then reads calls by those summaries.
#include "unit/macros/flows.h"

#include <algorithm>
#include <deque>
#include <tuple>
#include <utility>

#include "source/code.h"

namespace glyphcc {
namespace {

constexpr uint64_t every_argument = ~uint64_t{0};

uint64_t bit_of(size_t argument) { return uint64_t{1} << std::min<size_t>(argument, 63); }

/// The arguments of a call that `word` stands for in the body of `definition`.
uint64_t arguments_behind(const Definition& definition, std::string_view word) {
  const auto index = definition.parameter(word);
  if (!index) return 0;
  const bool takes_the_rest = definition.variadic && *index + 1 == definition.parameters.size();
  return takes_the_rest ? ~(bit_of(*index) - 1) : bit_of(*index);
}

/// The one word of an argument, or nothing.
std::string_view lone_word(std::span<const Words> arguments, size_t index) {
  return index < arguments.size() && arguments[index].size() == 1 ? arguments[index][0].text : "";
}

/// The first of the words that `##` joins to the one at `at`.
size_t start_of_paste(Words words, size_t at) {
  while (at > 1 && words[at - 1].text == "##") at -= 2;
  return at;
}

}  // namespace

void for_each_call(Words words, const std::function<void(size_t, std::span<const Words>, size_t)>& visit) {
  struct Call {
    size_t opening = 0;
    size_t first_argument = 0;  ///< In `arguments`.
    size_t begin = 0;           ///< Of the argument that is being read.
  };
  std::vector<Call> open;
  std::vector<Words> arguments;
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string_view text = words[at].text;
    if (text == "(") open.push_back({at, arguments.size(), at + 1});
    if (open.empty() || (text != "," && text != ")")) continue;
    Call& call = open.back();
    arguments.push_back(words.subspan(call.begin, at - call.begin));
    call.begin = at + 1;
    if (text == ",") continue;
    if (call.opening > 0) visit(call.opening - 1, std::span(arguments).subspan(call.first_argument), at);
    arguments.resize(call.first_argument);
    open.pop_back();
  }
}

std::vector<const Definition*> definitions_of(const PerFile<Outline>& outlines) {
  std::vector<const Definition*> all;
  for (const Outline& outline : outlines) {
    for (const Definition& definition : outline.definitions) all.push_back(&definition);
  }
  return all;
}

Flows::Flows(const std::vector<const Definition*>& definitions, Sink sink) : sink_(std::move(sink)) {
  for (const std::string_view name : sink_.macros) macros_[name].expanded = every_argument;
  sinkers_.insert(sink_.macros.begin(), sink_.macros.end());
  std::deque pending(definitions.begin(), definitions.end());
  std::unordered_map<std::string_view, std::vector<const Definition*>> users;
  for (const Definition* definition : definitions) {
    for (const Word& word : definition->body) users[word.text].push_back(definition);
  }
  std::unordered_set<const Definition*> is_pending(pending.begin(), pending.end());
  for (; !pending.empty(); pending.pop_front()) {
    const Definition& definition = *pending.front();
    is_pending.erase(&definition);
    learn(definition);
    if (!std::exchange(has_grown_, false)) continue;
    // The start of a name may be pasted into the whole.
    const bool is_new = sinks_arguments(definition.name) && sinkers_.insert(definition.name).second;
    for (size_t size = is_new ? 1 : definition.name.size(); size <= definition.name.size(); ++size) {
      for (const Definition* user : users[definition.name.substr(0, size)]) {
        if (is_pending.insert(user).second) pending.push_back(user);
      }
    }
  }
}

const Flows::Macro* Flows::find(std::string_view name) const {
  const auto found = macros_.find(name);
  return found == macros_.end() ? nullptr : &found->second;
}

// Whether a word may give the name of a macro that sinks, or its start, for a call that comes later.
bool Flows::may_give_sinker(Words words, size_t at) const {
  const std::string_view word = words[at].text;
  const auto next = sinkers_.lower_bound(word);
  const bool is_called = at + 1 < words.size() && words[at + 1].text == "(";
  return naming_.contains(word) || (!is_called && next != sinkers_.end() && next->starts_with(word));
}

bool Flows::holds_harmed(const Word& word) const {
  return sink_.is_harmed(word) || harmed_.contains(word.text);
}

std::vector<SourceRange> Flows::harmful_calls(Words words) const {
  std::vector<SourceRange> calls;
  for_each_sunk(words, [&](const Word& callee, const Word* word, bool expanded) {
    if (!word || (expanded ? holds_harmed(*word) : sink_.is_harmed(*word))) calls.push_back(callee.range);
  });
  for (const Word& word : words) {
    if (always_.contains(word.text)) calls.push_back(word.range);
  }
  std::ranges::sort(calls, {}, &SourceRange::begin);
  calls.erase(std::ranges::unique(calls).begin(), calls.end());
  return calls;
}

bool Flows::sinks_arguments(std::string_view name) const {
  const Macro* macro = find(name);
  return macro && (macro->as_written | macro->expanded) != 0;
}

bool Flows::harms_only_directly(std::string_view name, std::span<const Words> arguments) const {
  const Macro* macro = find(name);
  if (!macro || always_.contains(name)) return false;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const auto holds = [&](const Word& word) { return holds_harmed(word); };
    if ((macro->expanded & bit_of(index)) != 0 && std::ranges::any_of(arguments[index], holds)) return false;
    // Another macro may call one that is only named here.
    const Words words = arguments[index];
    for (size_t at = 0; at < words.size(); ++at) {
      if (sinks_arguments(words[at].text) && (at + 1 == words.size() || words[at + 1].text != "("))
        return false;
    }
  }
  return std::ranges::none_of(macro->callbacks, [&](const auto& one) {
    return sinks_arguments(lone_word(arguments, one.first.callee));
  });
}

// Each word is put down to the innermost call that sinks it.
void Flows::for_each_sunk(Words words, const Visit& visit) const {
  struct Call {
    const Word* callee = nullptr;
    const Macro* macro = nullptr;
    size_t argument = 0;
    size_t outer = 0;  ///< The call that sinks all of this one; 0 for none.
    bool gives_sinker = false;
  };
  const bool is_names = sink_.kind == Sink::Kind::names;
  std::vector<Call> open(1);
  Call closed;
  for (size_t at = 0; at < words.size(); ++at) {
    open.back().gives_sinker |= may_give_sinker(words, at);
    const Call& inner = open.back();
    const bool applies =
        inner.macro && ((inner.macro->as_written | inner.macro->expanded) & bit_of(inner.argument)) != 0;
    const size_t active = applies ? open.size() - 1 : inner.outer;
    if (words[at].text == "(") {
      // Text that is made for a string of names is meant to be mangled. Only the outermost strings of an
      // argument are such strings.
      Call call{.callee = at == 0 || words[at - 1].gives_names ? nullptr : &words[at - 1],
                .outer = is_names ? 0 : active};
      if (call.callee) {
        call.macro = find(call.callee->text);
        call.gives_sinker = naming_.contains(call.callee->text);
        // The macro is chosen by counting, or made by pasting.
        if (call.callee->text == ")" && closed.gives_sinker && closed.callee && is_name(closed.callee->text))
          std::tie(call.callee, call.macro) = std::pair(closed.callee, &unknown_sinker_);
        if (const size_t first = start_of_paste(words, at - 1);
            first != at - 1 && may_give_sinker(words, first))
          call.macro = &unknown_sinker_;
      }
      open.push_back(call);
    } else if (words[at].text == ")") {
      closed = open.back();
      if (open.size() > 1) open.pop_back();
      open.back().gives_sinker |= closed.gives_sinker;
    } else if (words[at].text == ",") {
      ++open.back().argument;
    } else if (is_names && words[at].gives_names) {
      visit(words[at], &words[at], true);
    } else if (const Call& call = open[active]; call.macro) {
      visit(*call.callee, &words[at], (call.macro->expanded & bit_of(call.argument)) != 0);
    }
  }
  for_each_sunk_by_callback(words, visit);
}

void Flows::for_each_sunk_by_callback(Words words, const Visit& visit) const {
  for_each_call(words, [&](size_t callee, std::span<const Words> arguments, size_t /*end*/) {
    const Macro* macro = words[callee].gives_names ? nullptr : find(words[callee].text);
    if (!macro) return;
    for (const auto& [callback, origin] : macro->callbacks) {
      const Macro* called = find(lone_word(arguments, callback.callee));
      const Words chooser = callback.callee < arguments.size() ? arguments[callback.callee] : Words();
      if (callback.is_computed && !chooser.empty() && may_give_sinker(chooser, 0)) called = &unknown_sinker_;
      if (!called || ((called->as_written | called->expanded) & callback.places) == 0) continue;
      if (origin.harmed_word) visit(words[callee], nullptr, true);
      for (size_t index = 0; index < arguments.size(); ++index) {
        if ((origin.arguments & bit_of(index)) == 0) continue;
        for (const Word& word : arguments[index]) visit(words[callee], &word, true);
      }
    }
  });
}

void Flows::grow(ArgumentSet& known, ArgumentSet more) {
  has_grown_ |= (more & ~known) != 0;
  known |= more;
}

void Flows::add_callback(const Definition& definition, Callback callback, Origin origin) {
  if (origin.arguments == 0 && !origin.harmed_word) return;
  Origin& known = macros_[definition.name].callbacks[callback];
  grow(known.arguments, origin.arguments);
  has_grown_ |= origin.harmed_word && !std::exchange(known.harmed_word, true);
}

void Flows::learn_callbacks(const Definition& definition) {
  const Words body = definition.body;
  const auto origin_of = [&](std::span<const Words> arguments, ArgumentSet chosen, Origin origin) {
    for (size_t index = 0; index < arguments.size(); ++index) {
      for (const Word& word : (chosen & bit_of(index)) != 0 ? arguments[index] : Words()) {
        origin.arguments |= arguments_behind(definition, word.text);
        origin.harmed_word |= !definition.parameter(word.text) && holds_harmed(word);
      }
    }
    return origin;
  };
  for_each_call(body, [&](size_t callee, std::span<const Words> arguments, size_t /*end*/) {
    const bool is_computed = body[callee].text == ")" || (callee > 0 && body[callee - 1].text == "##");
    const auto parameter = definition.parameter(body[callee].text);
    for (size_t index = 0; index < arguments.size(); ++index) {
      const std::string_view word = lone_word(arguments, index);
      if (const auto handed_on = is_computed ? definition.parameter(word) : std::nullopt) {
        // A macro that is chosen by pasting or by counting, as in a FOR_EACH, may call it with anything.
        add_callback(definition, {*handed_on, every_argument}, origin_of(arguments, ~bit_of(index), {}));
      } else if (parameter && !is_computed) {
        const bool is_rest = definition.variadic && word == definition.parameters.back();
        add_callback(definition, {*parameter, is_rest ? ~(bit_of(index) - 1) : bit_of(index)},
                     origin_of(arguments.subspan(index, 1), every_argument, {}));
      }
    }
    const Macro* macro = parameter ? nullptr : find(body[callee].text);
    if (!macro) return;
    // This goes through a copy, since a macro may name itself.
    for (const auto& [callback, origin] : std::map(macro->callbacks)) {
      if (const auto handed_on = definition.parameter(lone_word(arguments, callback.callee))) {
        add_callback(definition, {*handed_on, callback.places, callback.is_computed},
                     origin_of(arguments, origin.arguments, {.harmed_word = origin.harmed_word}));
      }
    }
  });
}

// `f##1(x)`, `JOIN(f, 1)(x)` and `f arguments` each call what the argument `f` stands for, or begins.
void Flows::learn_computed_calls(const Definition& definition) {
  const Words body = definition.body;
  const auto add = [&](Words chooser, Words given, bool is_computed) {
    Origin origin;
    for (const Word& word : given) {
      origin.arguments |= arguments_behind(definition, word.text);
      origin.harmed_word |= !definition.parameter(word.text) && holds_harmed(word);
    }
    for (const Word& word : chooser) {
      const auto parameter = definition.parameter(word.text);
      if (parameter && arguments_behind(definition, word.text) == bit_of(*parameter))
        add_callback(definition, {*parameter, every_argument, is_computed}, origin);
    }
  };
  std::unordered_map<size_t, size_t> callee_by_end;
  for_each_call(body, [&](size_t callee, std::span<const Words> /*arguments*/, size_t end) {
    const auto before = callee_by_end.find(callee);
    const size_t first = before == callee_by_end.end() ? start_of_paste(body, callee) : before->second;
    if (first != callee)
      add(body.subspan(first, callee - first), body.subspan(callee + 1, end - callee), true);
    if (is_name(body[callee].text)) callee_by_end[end] = callee;
  });
  for (size_t at = 1; at < body.size(); ++at) {
    if (definition.parameter(body[at].text)) add(body.subspan(at - 1, 1), body.subspan(at, 1), false);
  }
}

void Flows::learn(const Definition& definition) {
  const auto add = [&](ArgumentSet Macro::* kind, ArgumentSet arguments) {
    if (arguments != 0) grow(macros_[definition.name].*kind, arguments);
  };
  const Words body = definition.body;
  if (const Macro* aliased = body.empty() ? nullptr : find(body.back().text)) {
    add(&Macro::expanded, aliased->as_written | aliased->expanded);
    for (const auto& [callback, origin] : std::map(aliased->callbacks))
      add_callback(definition, callback, origin);
  }
  for (size_t at = 1; at < body.size() && sink_.kind == Sink::Kind::text; ++at) {
    if (body[at - 1].text != "#" || body[at].gives_names) continue;
    add(&Macro::as_written, arguments_behind(definition, body[at].text));
    for (const Word& word : body[at].text == "__VA_OPT__" ? body.subspan(at) : Words())
      add(&Macro::expanded, arguments_behind(definition, word.text));
  }
  for_each_sunk(body, [&](const Word&, const Word* word, bool) {
    // What `#` makes of an argument is mangled by itself.
    const bool is_made =
        sink_.kind == Sink::Kind::names && word && word != body.data() && word[-1].text == "#";
    if (word && !is_made) add(&Macro::expanded, arguments_behind(definition, word->text));
  });
  if (!definition.parameters.empty()) {
    learn_callbacks(definition);
    learn_computed_calls(definition);
  }
  for (size_t at = 0; at < body.size(); ++at) {
    if (!definition.parameter(body[at].text) && may_give_sinker(body, at))
      has_grown_ |= naming_.insert(definition.name).second;
  }

  const std::vector<Word> own = definition.own_words();
  if (std::ranges::any_of(own, [&](const Word& word) { return holds_harmed(word); }))
    has_grown_ |= harmed_.insert(definition.name).second;
  if (!harmful_calls(own).empty()) has_grown_ |= always_.insert(definition.name).second;
}

}  // namespace glyphcc
