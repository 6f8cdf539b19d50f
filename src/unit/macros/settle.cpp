// Invocations are settled first, since a literal needs no one spelling if all its other uses are written out.
#include "unit/macros/settle.h"

#include <algorithm>
#include <cassert>

#include "os/paths.h"
#include "source/tokens.h"
#include "unit/macros/hazards.h"

namespace glyphcc {
namespace {

bool holds_names(LiteralUse use) { return use >= LiteralUse::assembly; }

/// The line ends of `text`, each of its own kind: to NVRTC, `__LINE__` does not advance at a splice.
std::string line_ends(std::string_view text) {
  std::string ends;
  for (size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
    ends += text[text.find_last_not_of(" \t", at - 1)] == '\\' ? "\\\n" : "\n";
  }
  return ends;
}

class Settler {
 public:
  Settler(LoadedFiles& files, const Environment& environment, SeenLiterals seen)
      : files_(files), environment_(environment), seen_(std::move(seen)) {}

  void run(const LiveCount& live_count) {
    add_implied_uses();
    for (const auto& [position, expansion] : seen_.expansions)
      settle_invocation(position, expansion, live_count);
    const auto has_literals = [](const File& file) { return !file.lexed.literals.empty(); };
    if (environment_.flags_unknown && std::ranges::any_of(files_, has_literals))
      expose_macro_arguments(files_);
    bool widening_unseen = false;
    bool widens = false;
    bool has_dead_code = false;
    for (const File& file : files_) {
      widens |= environment_.flags_unknown && !file.lexed.widenings.empty();
      has_dead_code |= !file.dead.empty();
      widening_unseen |=
          environment_.flags_unknown &&
          std::ranges::any_of(file.lexed.widenings, [&](SourceOffset at) { return !file.is_live(at); });
    }
    for (const FileIndex index : files_.indices()) {
      for (Literal& literal : files_[index].lexed.literals) {
        // Other flags may bring to life the macro that widens, or a call of it.
        const bool use_unseen =
            literal.in_macro ? has_dead_code : !files_[index].is_live(literal.range.begin);
        settle_literal(index, literal, widening_unseen || (widens && use_unseen));
      }
      std::erase_if(files_[index].lexed.findings, [&](const Finding& one) {
        return one.check == Check::character_too_large &&
               widened_characters_.contains({index, one.range.begin});
      });
    }
  }

 private:
  [[nodiscard]] LiteralUse assumed_use(Position position) const {
    const Literal* literal = literal_at(files_, position);
    assert(literal && "only the literals that need rewriting are watched");
    return literal->use;
  }

  void add_implied_uses() {
    // The pragma around a string may be in a branch that was not taken, or be stringified itself.
    for (auto& [position, uses] : seen_.uses) {
      if (assumed_use(position) == LiteralUse::pragma) uses.all.insert(LiteralUse::pragma);
    }
    for (const Position& position : seen_.after_paste) {
      // Such a paste counts even if its result is dropped or stringified, since a second prefix is an error.
      std::set<LiteralUse>& uses = seen_.uses[position].all;
      if (has_prefix(assumed_use(position)) || std::ranges::any_of(uses, has_prefix))
        uses.insert(LiteralUse::unknown);
    }
  }

  void settle_invocation(Position position, const Expansion& expansion, const LiveCount& live_count) {
    File& file = files_[position.file];
    const bool conflicts =
        std::ranges::any_of(expansion.literals, [&](Position one) { return seen_.uses[one].all.size() > 1; });
    if (expansion.stringified.empty() && !conflicts) return;
    // A header is sanitized apart from its includers, and its literals are then written to serve any use.
    const bool may_write_out =
        !environment_.flags_unknown || (position.file == main_file && !expansion.stringified.empty());
    if (may_write_out && expansion.faithful && expansion.count == live_count(position)) {
      file.expansions.push_back({expansion.range, expansion.text + line_ends(expansion.range.in(file.text))});
      return;
    }
    unsettled_.insert(expansion.literals.begin(), expansion.literals.end());
    if (expansion.stringified.empty()) return;
    constexpr size_t longest_shown = 80;
    file.lexed.findings.push_back(
        {Check::mangled_text, expansion.range,
         concat("this macro turns non-ASCII code into text",
                expansion.stringified.size() <= longest_shown ? ", " + expansion.stringified : "",
                ", which the program would have in its ASCII spelling; ", cure_for_mangled_text)});
  }

  void settle_literal(FileIndex index, Literal& literal, bool widening_unseen) {
    File& file = files_[index];
    const Position position{index, literal.range.begin};
    const LiteralUses& seen = seen_.uses[position];
    const std::string spelling =
        Lexer(file.text, {.trigraphs = environment_.trigraphs}).literal_spelling(literal.range);
    const LiteralParts parts = split_literal(spelling);
    const auto report = [&](Check check, std::string message) {
      file.lexed.findings.push_back({check, literal.range, std::move(message)});
    };
    if (parts.quote == '\'') {
      const bool may_fit = !seen.all.contains(LiteralUse::narrow) && parts.prefix.empty();
      if (may_fit && (file.is_live(literal.range.begin) || widening_unseen))
        widened_characters_.insert(position);
      return;
    }
    const bool may_be_widened = widening_unseen && literal.exposed && literal.use == LiteralUse::narrow;
    const bool as_assumed = seen.all.empty() || seen.all == std::set{literal.use};
    if (as_assumed && !may_be_widened) return;

    LiteralUse use = seen.all.size() == 1 && !may_be_widened ? *seen.all.begin() : LiteralUse::unknown;
    const bool gives_names = std::ranges::any_of(seen.all, holds_names);
    if (gives_names && seen.all.size() == 1) {
      use = literal.use = *seen.all.begin();
    } else if (gives_names && !holds_names(literal.use) &&
               (environment_.flags_unknown || unsettled_.contains(position) || seen.outside_expansions)) {
      return report(
          Check::unmangled_name,
          "macros use this literal as text, and also in a pragma, asm or an attribute, where its names "
          "must be mangled; write a literal for each use");
    } else if (environment_.flags_unknown) {
      // Other flags, or other files that include this one, may use it in other ways.
      const bool all_seen = index == main_file && file.dead.empty() && !contains(extension(file.name), "h");
      if (!all_seen) use = LiteralUse::unknown;
      const bool only_pasted = seen.all == std::set{LiteralUse::unknown} && !may_be_widened;
      if (use == LiteralUse::unknown && !only_pasted && !is_for_host_compiler(files_.front())) {
        report(
            Check::escaped_literal,
            "macros may make this literal wide, so it needs universal character names, which NVRTC cuts to "
            "a byte; write a literal for each use, or accept that if only nvcc, GCC or Clang will read the "
            "copy");
      }
    } else if (seen.all.size() > 1) {
      if (!unsettled_.contains(position) && !seen.outside_expansions) return;
      report(
          Check::literal_encoding,
          "macros use this literal with different prefixes, in a way that one ASCII spelling cannot serve; "
          "write a literal for each use");
    }
    file.respellings.push_back(
        {literal.range, with_lines_of(literal.range.in(file.text),
                                      rewrite_literal(parts, use, text_before(file.text, literal.range.begin),
                                                      file.lexed.exec_charset))});
  }

  LoadedFiles& files_;
  const Environment& environment_;
  SeenLiterals seen_;
  std::set<Position> unsettled_;  ///< Literals in an expansion that could not be replaced.

  /// Characters that are too large only without the prefix that they get.
  std::set<Position> widened_characters_;
};

}  // namespace

const Literal* literal_at(const LoadedFiles& files, Position position) {
  const std::vector<Literal>& literals = files[position.file].lexed.literals;
  const auto found = std::ranges::lower_bound(literals, position.offset, {},
                                              [](const Literal& one) { return one.range.begin; });
  return found != literals.end() && found->range.begin == position.offset ? &*found : nullptr;
}

void settle_literals(LoadedFiles& files, const Environment& environment, SeenLiterals seen,
                     const LiveCount& live_count) {
  Settler(files, environment, std::move(seen)).run(live_count);
}

}  // namespace glyphcc
