// A fault is an error of the compiler's that Clang finds too. What the compiler says after it, and Clang does
// not, is the compiler losing its way.
#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "explain/columns.h"
#include "explain/error_kind.h"
#include "explain/explanations.h"
#include "explain/libraries.h"
#include "source/code.h"
#include "text/spelling.h"

namespace glyphcc {
namespace {

using Kind = Explanation::Kind;
using Role = Explanation::Note::Role;

struct Fault {
  size_t error = 0;  ///< Its index in the compiler's list.
  Kind kind = Kind::other;
  Position position;
  bool is_sweeping = false;  ///< The compiler may misread all that follows, in any file.

  /// Whether the compiler may misread what follows the statement.
  [[nodiscard]] bool cascades() const {
    return kind != Kind::other && kind != Kind::unknown_name && kind != Kind::call && kind != Kind::host_call;
  }
};

bool names_token(const Located& error, std::string_view token) {
  const std::string& message = error.diagnostic.message;
  return is_of_syntax(error.kind) &&
         (contains(message, concat('"', token, '"')) || contains(message, concat('\'', token, '\'')));
}

/// The host function that device code calls, if that is what the message is about.
std::string_view host_callee(const Located& error) {
  const auto names = quoted_names(error.diagnostic.message);
  return error.kind == ErrorKind::host_call && !names.empty() ? names.back() : "";
}

/// Whether a note of the compiler's says how the error has come about, which Clang's notes do not replace.
bool gives_context(const Note& note) {
  return contains_any(note.message, "instantiation of|required from|expanded from|types are|object type");
}

/// Those of Clang's notes that tell something which `compilers` does not.
std::vector<Note> new_notes(const Explanation& explanation, const Diagnostic& clangs,
                            const Diagnostic& compilers) {
  std::vector<Note> notes;
  for (size_t index = 0; index < explanation.notes.size(); ++index) {
    const Note& note = clangs.notes[explanation.macros.size() + index];
    const auto is_same = [&](const Note& other) {
      return !gives_context(other) && other.place.file == note.place.file &&
             other.place.line == note.place.line;
    };
    if (explanation.notes[index].role != Role::instantiation &&
        std::ranges::none_of(compilers.notes, is_same))
      notes.push_back(note);
  }
  return notes;
}

class Improver {
 public:
  Improver(std::vector<Located> all, const Parse& parse, const Locator& locator)
      : all_(std::move(all)), parse_(parse), locator_(locator) {
    for (const Explanation& one : parse.explanations) {
      if (one.kind != Kind::unpaired_brace && !one.in_library)
        clangs_lines_.insert(line_of({one.file, one.range.begin}));
    }
    for (size_t index = 0; index < all_.size(); ++index) {
      if (is_open(index)) by_statement_.emplace(statement_of(all_[index].found->position), index);
    }
  }

  std::vector<Located> run() && {
    for (size_t index = 0; index < all_.size(); ++index) {
      if (is_open(index) && all_[index].lacks_include) add_missing_include(index);
    }
    std::set<Numbered> with_unknown_names;
    for (const Explanation& one : parse_.explanations) {
      const Position position{one.file, one.range.begin};
      if (one.in_library) {
        if (one.kind == Kind::host_call) explain_librarys_call(one);
        continue;
      }
      // To a parse that lacks the header with `uint`, the cast `(uint*)` is a fault of syntax.
      if (one.is_of_name() && !parse_.is_whole) with_unknown_names.insert(statement_of(position));
      if (one.kind == Kind::syntax && with_unknown_names.contains(statement_of(position))) continue;
      // Once the compiler has lost its way, its errors may meet the prelude's false ones by chance.
      const bool is_syntax = one.kind == Kind::syntax || one.kind == Kind::missing_token;
      const auto cascades_here = [&](const Fault& fault) {
        return fault.cascades() && fault.position < position;
      };
      if (is_syntax && !parse_.is_whole && std::ranges::any_of(faults_, cascades_here)) continue;
      if (one.is_of_name() && lost_names_.contains(one.token)) continue;
      const Code& code = locator_.code(one.file);
      const bool is_sweeping = sweeps(position, one);
      const auto error = is_sweeping                   ? match_anywhere_after(position, one)
                         : one.kind == Kind::host_call ? match_host_call(position, one.token)
                                                       : match_in_statement(position, one);
      if (!error) continue;
      explain(all_[*error], one);
      if (one.kind != Kind::unpaired_brace) clangs_lines_.erase(clangs_lines_.find(line_of(position)));
      // The declaration after a class that lacks its `;` is lost, and anything may use that.
      const bool ends_class =
          one.kind == Kind::missing_token && code.word(code.index_at(position.offset) - 1) == "}";
      faults_.push_back({*error, one.kind, position, is_sweeping || (ends_class && parse_.is_whole)});
      if (one.is_of_name()) note_declaration(faults_.back());
    }
    return folded();
  }

 private:
  using Numbered = std::pair<FileIndex, uint32_t>;

  Numbered statement_of(Position at) { return {at.file, locator_.code(at.file).statement_at(at.offset)}; }
  Numbered declaration_of(Position at) { return {at.file, locator_.code(at.file).declaration_at(at.offset)}; }
  [[nodiscard]] Numbered line_of(Position at) const {
    return {at.file, locator_.lines(at.file).line_of(at.offset)};
  }
  [[nodiscard]] bool is_open(size_t index) const {
    return all_[index].is_explainable() && !all_[index].is_explained;
  }

  [[nodiscard]] bool clang_finds_too(const Located& one) const {
    return one.found && clangs_lines_.contains(line_of(one.found->position));
  }

  // Clang may know the name, since the host's headers include one another.
  void add_missing_include(size_t index) {
    all_[index].is_explained = true;
    note_declaration(faults_.emplace_back(Fault{index, Kind::unknown_name, all_[index].found->position}));
  }

  /// If the unknown name is the type in a declaration, what that declares is lost too, to Clang as well.
  void note_declaration(Fault& fault) {
    const Code& code = locator_.code(fault.position.file);
    const size_t type = code.index_at(fault.position.offset);
    size_t at = code.word(type + 1) == "<" ? code.after_brackets(type + 1, "<", ">") : type + 1;
    const bool may_be_product =
        code.word(at) == "*" && at == type + 1 && !is_listed(code.word(type - 1), "; { } ( , const ::");
    while (is_listed(code.word(at), "* & const __restrict__")) ++at;
    const std::string_view name = code.word(at);
    if (may_be_product || looks_like_macro(code.word(type)) || !is_name(name) ||
        !is_listed(code.word(at + 1), "; = , ( ) [ {") ||
        code.statement_at(code.range(at).begin) != code.statement_at(fault.position.offset))
      return;
    fault.kind = Kind::unknown_type;
    lost_names_.emplace(name, fault.error);
  }

  /// Whether the compiler may notice the fault anywhere after it, as late as the end of the unit.
  bool sweeps(Position position, const Explanation& explanation) {
    if (explanation.kind != Kind::missing_token) return explanation.kind == Kind::unpaired_brace;
    const auto reads_on = [](const Located& one) { return one.kind == ErrorKind::unended_macro_call; };
    const Code& code = locator_.code(position.file);
    const std::string_view next = code.word(code.index_at(position.offset));
    return next.empty() || (explanation.token == ")" && (next == "{" || std::ranges::any_of(all_, reads_on)));
  }

  bool agree(const Explanation& explanation, const Located& error) {
    const std::string& message = error.diagnostic.message;
    if (explanation.is_of_name())
      return is_of_unknown_name(error.kind) &&
             std::ranges::count(quoted_names(without_suggestion(message)), explanation.token) != 0;
    if (explanation.kind == Kind::launch) return true;
    if (is_of_unknown_name(error.kind)) return false;
    if (explanation.kind == Kind::syntax) return is_of_syntax(error.kind);
    if (explanation.kind != Kind::missing_token) return parse_.is_whole && !is_of_syntax(error.kind);
    if (explanation.token == ";" && explanation.fixes.empty() && !names_token(error, ";")) return false;
    const Code& code = locator_.code(explanation.file);
    return parse_.is_whole ||
           (names_token(error, explanation.token) &&
            code.index_at(error.found->position.offset) == code.index_at(explanation.range.begin));
  }

  std::optional<size_t> match_in_statement(Position position, const Explanation& explanation) {
    for (const Numbered& statement : {statement_of(position), statement_of(explanation.reported)}) {
      for (auto [at, end] = by_statement_.equal_range(statement); at != end; ++at) {
        if (is_open(at->second) && agree(explanation, all_[at->second])) return at->second;
      }
    }
    return explanation.kind == Kind::missing_token ? match_past_directive(position, explanation.token)
                                                   : std::nullopt;
  }

  /// The next token that the compiler sees may lie past a branch that it skips.
  std::optional<size_t> match_past_directive(Position position, std::string_view token) {
    const Code& code = locator_.code(position.file);
    const SourceRange gap{position.offset, code.range(code.index_at(position.offset)).begin};
    if (!contains(gap.in(locator_.unit().files[position.file].text), "#")) return std::nullopt;
    const auto next = by_statement_.upper_bound(statement_of(position));
    if (next == by_statement_.end() || next->first.first != position.file || !is_open(next->second) ||
        !names_token(all_[next->second], token))
      return std::nullopt;
    return next->second;
  }

  /// nvcc gives such an error no column.
  std::optional<size_t> match_host_call(Position position, std::string_view name) const {
    for (size_t index = 0; index < all_.size(); ++index) {
      const std::string_view callee = host_callee(all_[index]);
      const bool is_operator =
          all_[index].kind == ErrorKind::host_call && contains(all_[index].diagnostic.message, "operator");
      if (is_open(index) && (callee == name || is_operator) &&
          line_of(all_[index].found->position) == line_of(position))
        return index;
    }
    return std::nullopt;
  }

  /// Gives the library's first call of a host function that is still without a place the one that Clang has
  /// found.
  void explain_librarys_call(const Explanation& explanation) {
    const auto is_unplaced = [&](const Located& one) {
      return one.kind == ErrorKind::host_call && !one.found;
    };
    const auto error = std::ranges::find_if(all_, is_unplaced);
    if (error == all_.end()) return;
    const Place library = error->diagnostic.place;
    const Located clangs = as_clang_says(explanation, locator_);
    move_to_user(*error, *clangs.found, locator_);
    error->diagnostic.fixes = clangs.diagnostic.fixes;
    for (const Note& note : std::span(clangs.diagnostic.notes).first(explanation.notes.size()))
      error->add_note(note);
    called_in_libraries_.emplace(library.file, library.line);
  }

  /// The error that names the token, or else the first.
  std::optional<size_t> match_anywhere_after(Position position, const Explanation& explanation) {
    std::optional<size_t> match;
    bool is_lost = explanation.kind == Kind::missing_token && parse_.is_whole;
    for (size_t index = 0; index < all_.size(); ++index) {
      const Located& one = all_[index];
      const Diagnostic& error = one.diagnostic;
      const bool is_before = one.found && one.found->position.file == position.file &&
                             statement_of(one.found->position) < statement_of(position);
      if (error.severity != Severity::error || error.place.file.empty() || !error.name.empty() ||
          one.is_explained || is_before)
        continue;
      if (names_token(one, explanation.token)) return index;
      is_lost |= is_of_syntax(one.kind);
      if (!match && !clang_finds_too(one)) match = index;
    }
    return is_lost ? match : std::nullopt;
  }

  void explain(Located& error, const Explanation& explanation) const {
    error.is_explained = true;
    if (explanation.kind == Kind::syntax && explanation.fixes.empty() && !parse_.is_whole) return;
    Diagnostic& diagnostic = error.diagnostic;
    if (explanation.is_of_name()) return locate_token(explanation, locator_, diagnostic);

    const Located clangs = as_clang_says(explanation, locator_);
    const bool is_missing =
        explanation.kind == Kind::missing_token || explanation.kind == Kind::unpaired_brace;
    const bool has_candidates =
        std::ranges::count(explanation.notes, Role::candidate, &Explanation::Note::role) != 0;
    if (has_candidates || is_missing) std::erase_if(diagnostic.notes, std::not_fn(gives_context));
    const std::vector<Note> notes = new_notes(explanation, clangs.diagnostic, diagnostic);

    // At the bracket's or the semicolon's own place, a message about something else would mislead.
    if (is_missing && !names_token(error, explanation.token))
      error.add_note({diagnostic.place,
                      "the compiler then says: " + std::exchange(diagnostic.message, explanation.message)});
    if (is_missing || explanation.kind == Kind::launch || explanation.kind == Kind::host_call) {
      diagnostic.place = clangs.diagnostic.place;
      diagnostic.included_from = clangs.diagnostic.included_from;
      error.found = clangs.found;
    }
    if (!explanation.fixes.empty()) diagnostic.fixes = clangs.diagnostic.fixes;
    const bool is_said = has_candidates || is_missing || explanation.kind == Kind::host_call ||
                         diagnostic.message == explanation.message ||
                         contains(diagnostic.message, suggestion_lead);
    if (!is_said && (!explanation.fixes.empty() || !notes.empty())) error.add_note({{}, explanation.message});
    for (const Note& note : notes) error.add_note(note);
  }

  /// Whether `error` is of a name that stands nowhere before it, so that no declaration of it can have been
  /// lost.
  bool is_new_name(const Located& error) {
    const auto [file, offset] = error.found->position;
    const Code& code = locator_.code(file);
    const size_t at = code.index_at(offset);
    if (error.kind != ErrorKind::undeclared_name ||
        std::ranges::count(quoted_names(error.diagnostic.message), code.word(at)) == 0)
      return false;
    for (size_t other = 0; other < at; ++other) {
      if (code.word(other) == code.word(at)) return false;
    }
    const auto has_it = [&](const File& one) {
      return &one != &locator_.unit().files[file] && contains(one.text, code.word(at));
    };
    return std::ranges::none_of(locator_.unit().files, has_it);
  }

  bool causes(const Fault& fault, size_t index) {
    const Located& one = all_[index];
    const std::string& message = one.diagnostic.message;
    const bool is_error = one.diagnostic.severity == Severity::error;
    if (one.kind == ErrorKind::error_limit) return fault.is_sweeping;
    const auto is_lost = [&](std::string_view name) {
      const auto lost = lost_names_.find(name);
      return lost != lost_names_.end() && lost->second == fault.error;
    };
    if (one.kind == ErrorKind::undeclared_name &&
        std::ranges::any_of(quoted_names(without_suggestion(message)), is_lost))
      return true;
    if (!one.found || one.found->position.file != fault.position.file)
      return fault.is_sweeping && !one.diagnostic.place.file.empty() && (one.found || is_error) &&
             !clang_finds_too(one);
    const Position position = one.found->position;
    if (fault.kind == Kind::host_call)
      return one.kind == ErrorKind::host_call &&
             (host_callee(one) == host_callee(all_[fault.error]) || contains(message, "\"operator")) &&
             line_of(position) == line_of(fault.position);
    if (statement_of(position) == statement_of(fault.position)) {
      const bool is_of_name = fault.kind == Kind::unknown_name || fault.kind == Kind::unknown_type;
      if (is_of_syntax(one.kind)) return !is_of_name || fault.position < position;
      // What the compiler says before it reaches a fault of syntax is not caused by that.
      const bool is_syntax = fault.kind == Kind::syntax || fault.kind == Kind::missing_token;
      if (is_error && is_syntax && position < fault.position) return false;
      if (fault.cascades()) return true;
      return is_error && parse_.is_whole && !is_of_unknown_name(one.kind);
    }
    if (!fault.cascades()) return false;
    const bool is_near = declaration_of(position) == declaration_of(fault.position);
    // The near warnings are of variables whose uses were skipped, mostly.
    if (!is_error) return is_near || (fault.is_sweeping && is_of_syntax(one.kind));
    if (position < fault.position || clang_finds_too(one) || is_new_name(one)) return false;
    return fault.is_sweeping || is_of_syntax(one.kind) || one.kind == ErrorKind::undeclared_name ||
           (is_near && parse_.is_whole);
  }

  /// Each fault takes the place in the list of the first diagnostic that it has caused.
  std::vector<Located> folded() {
    std::ranges::sort(faults_, std::greater(), &Fault::position);
    std::vector<size_t> order;
    std::vector<bool> is_placed(all_.size());
    for (size_t index = 0; index < all_.size(); ++index) {
      const bool is_free = !all_[index].is_explained && !find_check(all_[index].diagnostic.name);
      const auto fault =
          is_free ? std::ranges::find_if(faults_, [&](const Fault& one) { return causes(one, index); })
                  : faults_.end();
      const Place& place = all_[index].diagnostic.place;
      if (all_[index].kind == ErrorKind::host_call && called_in_libraries_.contains({place.file, place.line}))
        continue;
      const size_t shown = fault == faults_.end() ? index : fault->error;
      if (!is_placed[shown]) order.push_back(shown);
      is_placed[shown] = true;
    }
    std::vector<Located> kept;
    kept.reserve(order.size());
    for (const size_t index : order) kept.push_back(std::move(all_[index]));
    return kept;
  }

  std::vector<Located> all_;
  const Parse& parse_;
  const Locator& locator_;
  std::multiset<Numbered> clangs_lines_;  ///< Of its errors that are not yet matched.
  std::multimap<Numbered, size_t> by_statement_;
  std::vector<Fault> faults_;
  std::set<std::pair<std::string, uint32_t>>
      called_in_libraries_;  ///< The lines of the calls that have a place now.
  /// Each with the error for which it was not declared.
  std::map<std::string, size_t, std::less<>> lost_names_;
};

/// Whether `message` suggests a name than which no other could be nearer.
bool has_sure_suggestion(std::string_view message) {
  const auto suggested = quoted_names(message.substr(without_suggestion(message).size()));
  return !suggested.empty() &&
         std::ranges::any_of(quoted_names(without_suggestion(message)), [&](std::string_view name) {
           return name_distance(name, suggested.front(), 1) <= 1;
         });
}

bool names_a_built_in(std::string_view message) {
  return std::ranges::any_of(quoted_names(message), [](std::string_view name) {
    return name.starts_with("__") || name.starts_with("atomic") || name.starts_with("cuda") ||
           name.starts_with("make_");
  });
}

}  // namespace

std::vector<Located> improved(std::vector<Located> all, const Parse& parse, const Locator& locator) {
  return Improver(std::move(all), parse, locator).run();
}

bool lacks_origin(const std::vector<Located>& all, const Unit& unit) {
  return unit.uses_external && std::ranges::any_of(all, [](const Located& one) {
           return one.kind == ErrorKind::host_call && !one.found &&
                  one.diagnostic.severity == Severity::error;
         });
}

bool wants_real_headers(const std::vector<Located>& all, const Parse& with_prelude) {
  return std::ranges::any_of(all, [&](const Located& one) {
    const std::string& message = one.diagnostic.message;
    if (!one.is_explainable() || one.lacks_include) return false;
    if (!is_of_unknown_name(one.kind)) return !with_prelude.is_whole && !one.is_explained;
    return !has_sure_suggestion(message) && (!with_prelude.is_whole || names_a_built_in(message));
  });
}

}  // namespace glyphcc
