// Finds pairs of names that would collide in ASCII, or that look the same.
#include "unit/name_checks.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "source/tokens.h"
#include "text/lookalikes.h"
#include "text/unicode.h"

namespace glyphcc {
namespace {

struct Use {
  std::string_view spelling;  ///< In the unit, or in `Spellings`.
  FileIndex file;
  SourceRange range;
};

using Spellings = std::unordered_set<std::string>;

/// A header's text comes before what follows its `#include`, which is nearly all of its includer.
bool comes_before(const Use& first, const Use& second) {
  return first.file != second.file ? first.file > second.file : first.range.begin < second.range.begin;
}

/// The first live use in each file of each name that is not ASCII or looks mangled.
std::vector<Use> live_names(const Unit& unit) {
  std::vector<Use> uses;
  for (const FileIndex index : unit.files.indices()) {
    const File& file = unit.files[index];
    std::unordered_set<std::string_view> first_is_dead;
    for (const Name& name : file.lexed.names) {
      if (file.is_live(name.first.begin)) {
        uses.push_back({name.spelling, index, name.first});
      } else {
        first_is_dead.insert(name.spelling);
      }
    }
    if (first_is_dead.empty()) continue;
    for_each_name(file.text, [&](std::string_view written, SourceRange range) {
      if (!file.is_live(range.begin)) return;
      if (const auto name = first_is_dead.extract(name_of(written)))
        uses.push_back({name.value(), index, range});
    });
  }
  return uses;
}

void report(Unit& unit, Check check, const Use& earlier, const Use& later, std::string message) {
  unit.files[later.file].lexed.findings.push_back({.check = check,
                                                   .range = later.range,
                                                   .message = std::move(message),
                                                   .reach = Reach::maybe,
                                                   .note = concat("'", earlier.spelling, "' is here"),
                                                   .note_file = earlier.file,
                                                   .note_range = earlier.range});
}

/// Sorts uses into groups by a key. Only the first use of each spelling is kept.
class Groups {
 public:
  void add(const std::string& key, const Use& use) {
    if (seen_.insert(use.spelling).second) groups_[key].push_back(use);
  }
  [[nodiscard]] bool has(const std::string& key) const { return groups_.contains(key); }

  /// Calls `judge(earlier, later)` for each later use of a group until it returns true.
  template <class Judge>
  void for_each_pair(Judge judge) {
    constexpr size_t most_rivals = 16;
    for (auto& [key, uses] : groups_) {
      std::ranges::sort(uses, comes_before);
      for (size_t later = 1; later < uses.size(); ++later) {
        for (size_t earlier = 0;
             earlier < std::min(later, most_rivals) && !judge(uses[earlier], uses[later]);)
          ++earlier;
      }
    }
  }

 private:
  std::unordered_set<std::string_view> seen_;
  std::unordered_map<std::string, std::vector<Use>> groups_;
};

void check_collisions(Unit& unit, const std::vector<Use>& uses) {
  if (std::ranges::none_of(uses, [](const Use& use) { return looks_mangled(use.spelling); })) return;
  Groups groups;
  for (const Use& use : uses) groups.add(escape_name(use.spelling), use);
  groups.for_each_pair([&](const Use& earlier, const Use& later) {
    report(unit, Check::mangled_collision, earlier, later,
           concat("'", later.spelling, "' and '", earlier.spelling,
                  "' would become one name in ASCII; rename one of them"));
    return true;
  });
}

/// "U+0430 CYRILLIC SMALL LETTER A where that has U+0061 LATIN SMALL LETTER A".
std::string difference(std::string_view name, std::string_view other) {
  size_t at = 0;
  size_t other_at = 0;
  while (at < name.size() && other_at < other.size()) {
    const char32_t c = next_character(name, at);
    const char32_t other_c = next_character(other, other_at);
    if (c != other_c) return concat(describe(c), " where that has ", describe(other_c));
  }
  return at < name.size() ? describe(next_character(name, at)) + " more"
                          : "no " + describe(next_character(other, other_at));
}

void add_ascii_rivals(const Unit& unit, Groups& groups, Spellings& kept) {
  std::array<std::string, 128> shapes;
  for (char c = '$'; c <= 'z'; ++c) shapes[c] = skeleton({&c, 1});
  std::string shape;
  for (const FileIndex index : unit.files.indices()) {
    const File& file = unit.files[index];
    for_each_name(file.text, [&](std::string_view name, SourceRange range) {
      if (!is_ascii(name)) return;
      shape.clear();
      for (const char c : name) shape += shapes[c];
      if (groups.has(shape) && file.is_live(range.begin))
        groups.add(shape, {*kept.emplace(name).first, index, range});
    });
  }
}

/// The uses that may be confused with another, or with an ASCII name. A name's skeleton is slow to make, so
/// this compares hashes that are built from its characters' skeletons. The hashes leave out combining marks,
/// which normalizing may reorder.
std::vector<const Use*> possible_rivals(const std::vector<Use>& uses) {
  struct Shape {
    uint64_t hash = 0, weight = 1;
    bool ascii = true;
  };
  constexpr uint64_t base = 0x9E3779B97F4A7C15;
  std::unordered_map<char32_t, Shape> shapes;
  std::vector<std::pair<uint64_t, const Use*>> hashes;
  std::vector<const Use*> rivals;
  for (const Use& use : uses) {
    Shape whole;
    for (size_t at = 0; at < use.spelling.size();) {
      const size_t begin = at;
      const auto [entry, is_new] = shapes.try_emplace(next_character(use.spelling, at));
      Shape& shape = entry->second;
      const std::string text = is_new ? skeleton(use.spelling.substr(begin, at - begin)) : "";
      for (size_t i = 0; i < text.size();) {
        const char32_t c = next_character(text, i);
        shape.ascii = shape.ascii && c < 0x80;
        if (is_stable_under_nfc(c)) shape = {shape.hash * base + c, shape.weight * base, shape.ascii};
      }
      whole = {whole.hash * shape.weight + shape.hash, 0, whole.ascii && shape.ascii};
    }
    if (whole.ascii && mixes_scripts(use.spelling)) rivals.push_back(&use);
    hashes.emplace_back(whole.hash, &use);
  }
  std::ranges::sort(hashes);
  for (size_t i = 0; i < hashes.size(); ++i) {
    const auto same_as = [&](size_t other) {
      return other < hashes.size() && hashes[other].first == hashes[i].first;
    };
    if (same_as(i - 1) || same_as(i + 1)) rivals.push_back(hashes[i].second);
  }
  return rivals;
}

void check_confusables(Unit& unit, const std::vector<Use>& uses) {
  Groups groups;
  bool may_look_ascii = false;
  for (const Use* rival : possible_rivals(uses)) {
    const Use& use = *rival;
    if (is_ascii(use.spelling)) continue;
    const std::string shape = skeleton(use.spelling);
    may_look_ascii = may_look_ascii || (is_ascii(shape) && mixes_scripts(use.spelling));
    groups.add(shape, use);
  }
  Spellings kept;
  if (may_look_ascii) add_ascii_rivals(unit, groups, kept);
  groups.for_each_pair([&](const Use& earlier, const Use& later) {
    if (!is_confusing_pair(earlier.spelling, later.spelling)) return false;
    report(unit, Check::confusable, earlier, later,
           concat("'", later.spelling, "' looks like '", earlier.spelling, "' but is another name: it has ",
                  difference(later.spelling, earlier.spelling)));
    return true;
  });
}

}  // namespace

void check_names(Unit& unit, Style style) {
  if (unit.names.characters.empty()) return;
  const std::vector<Use> uses = live_names(unit);
  if (style == Style::mangled) check_collisions(unit, uses);
  check_confusables(unit, uses);
}

}  // namespace glyphcc
