// Looks up options in a command line that has been read, and changes their values without losing their
// spelling.
#include "options/arguments.h"

#include <algorithm>

#include "options/words.h"
#include "os/threads.h"

namespace glyphcc {

Argument Argument::make(Option id, std::string spelling, std::optional<std::string> value) {
  Argument argument{id, std::move(spelling), value.value_or("")};
  if (!argument.spelling.empty()) argument.words.push_back(argument.spelling);
  if (value) argument.words.push_back(std::move(*value));
  return argument;
}

Strings Argument::elements() const {
  if (list == List::no) return {value};
  if (list == List::quoted) return split_nvcc_list(value);
  const std::vector<std::string_view> pieces = split(value, ',');
  return {pieces.begin(), pieces.end()};
}

Argument Argument::with_value(std::string other) const {
  Argument changed = *this;
  std::string& word = changed.words.back();
  word.replace(word.size() - value.size(), value.size(), other);
  changed.value = std::move(other);
  return changed;
}

std::string Argument::as_one_word() const {
  return words.size() == 1 ? words.front() : concat(spelling, '=', value);
}

const Argument* Arguments::find(Option id) const {
  const auto found =
      std::find_if(all.rbegin(), all.rend(), [&](const Argument& one) { return one.id == id; });
  return found == all.rend() ? nullptr : &*found;
}

std::optional<std::string> Arguments::last(Option id) const {
  const Argument* found = find(id);
  return found ? std::optional(found->value) : std::nullopt;
}

Strings Arguments::values(Option id) const {
  Strings out;
  for (const Argument& argument : all) {
    if (argument.id == id) out.push_back(argument.value);
  }
  return out;
}

bool Arguments::has_word(std::string_view word) const {
  return std::ranges::any_of(
      all, [&](const Argument& one) { return one.id != Option::input && one.words.front() == word; });
}

Strings Arguments::words() const {
  Strings out;
  for (const Argument& argument : all) extend(out, argument.words);
  return out;
}

Result<size_t> choose(const Argument& argument, const Strings& choices) {
  const auto found = std::ranges::find(choices, argument.value);
  if (found != choices.end()) return static_cast<size_t>(found - choices.begin());
  return Error{concat("'", argument.value, "' is not a value of ", argument.spelling, "; use one of ",
                      join(choices, ", "))};
}

Result<unsigned> threads_of(const Arguments& arguments) {
  const auto value = arguments.last(Option::jobs);
  if (!value) return core_count();
  const auto number = to_number(*value);
  if (!number || *number == 0 || *number > 1024)
    return Error{concat("'", *value, "' is not a value of -j; give a number from 1 to 1024")};
  return *number;
}

}  // namespace glyphcc
