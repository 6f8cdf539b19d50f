// A row is used only if the toolkit, or the target, is one that it holds for. So a name that is merely not
// included is never called removed.
#include "explain/advice/cuda_changes.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "explain/columns.h"
#include "explain/explanations.h"
#include "os/files.h"
#include "os/paths.h"
#include "source/code.h"
#include "source/outline.h"
#include "text/spelling.h"
#include "unit/stand_ins.h"

namespace glyphcc {
namespace {

/// A key's last name, without its scope or parentheses.
std::string_view name_of(const CudaChange& row) {
  const std::string_view key = row.key.substr(0, row.key.find('('));
  return key.substr(key.rfind(':') + 1);
}

std::string_view scope_of(const CudaChange& row) {
  const size_t end = row.key.rfind("::");
  return end == std::string_view::npos ? "" : row.key.substr(0, end);
}

/// As `CUDART_VERSION` has it; 0 if it is not known.
uint32_t toolkit_version(const ParseRequest& request) {
  const Environment& environment = request.unit.environment;
  std::string text = request.compiler.has_host_side ? "" : environment.prelude;
  for (const std::string& folder : environment.toolkit_dirs) {
    if (auto header = text.empty() ? read_file(join_path(folder, "cuda_runtime_api.h")) : Error{})
      text = std::move(*header);
  }
  for (const Definition& one : outline_of(text, Outline::Parts::directives).definitions) {
    if (one.name == "CUDART_VERSION" && one.body.size() == 1) return to_number(one.body[0].text).value_or(0);
  }
  return 0;
}

class Migrator {
 public:
  Migrator(const Locator& locator, const ParseRequest& request)
      : locator_(locator), unit_(locator.unit()), request_(request) {}

  /// The row that accounts for `error`, which then has its cure; null if there is none.
  const CudaChange* settle(Located& error) {
    if (error.kind == ErrorKind::missing_header) return settle_header(error);
    const std::vector<Word> words = statement_at(error.found->position);
    const auto start = [](const Word& word) { return word.range.begin; };
    const size_t at =
        std::ranges::lower_bound(words, error.found->position.offset, {}, start) - words.begin();
    const auto names = quoted_names(error.diagnostic.message);
    for (const CudaChange& row : cuda_changes()) {
      const std::optional<size_t> where = nearest(words, name_of(row), at);
      const bool is_quoted = std::ranges::count(names, name_of(row)) != 0;
      if ((!where && !is_quoted) || !fits(row, error, is_quoted, words, where, at) || !holds(row)) continue;
      if (scope_of(row).empty() && !row.key.ends_with("()") && is_users_own(row.key)) continue;
      const auto use =
          where ? std::optional(use_at(row, error.found->position.file, words, *where)) : use_in_macro(row);
      if (where) {
        error.found = Locator::Found::exactly({use->file, words[*where].range.begin});
        error.diagnostic.place = locator_.place(use->file, words[*where].range);
        note_declared_name(words, *where);
      }
      advise(row, use, error);
      return &row;
    }
    return nullptr;
  }

  /// Whether `error` only follows from one that has been settled.
  bool follows(const Located& error) {
    const std::vector<Word> words = statement_at(error.found->position);
    const auto has = [&](const auto& test) { return std::ranges::any_of(words, test, &Word::text); };
    if (has([&](std::string_view word) { return lost_names_.contains(word); }) &&
        has([](std::string_view word) {
          return contains_any(
              word, "tex1D|tex2D|tex3D|texCube|surf1D|surf2D|surf3D|Texture|Surface|normalized|Mode");
        }))
      return true;
    const bool is_misread =
        is_of_syntax(error.kind) || error.kind == ErrorKind::host_call ||
        error.kind == ErrorKind::host_code ||
        contains_any(error.diagnostic.message,
                     "name is not allowed|global scope has no|definition is missing|a class or|"
                     "arguments in function call|incompatible with parameter|no suitable");
    return is_misread && !words.empty() &&
           statements_.contains({error.found->position.file, words.front().range.begin});
  }

 private:
  /// The text that a row's replacement takes the place of.
  struct Use {
    FileIndex file;
    SourceRange range;
    bool is_whole = true;  ///< Otherwise its scope is not written as the key has it.
  };

  std::vector<Word> statement_at(Position position) {
    const Code& code = locator_.code(position.file);
    const auto is_in = [&](size_t at) {
      return at < code.size() &&
             code.statement_at(code.range(at).begin) == code.statement_at(position.offset);
    };
    size_t at = code.index_at(position.offset);
    while (is_in(at - 1)) --at;
    std::vector<Word> words;
    for (; is_in(at); ++at) words.push_back({code.word(at), code.range(at)});
    return words;
  }

  /// Whether the user's files declare a function of this name, or define it as a macro.
  bool is_users_own(std::string_view name) {
    for (const FileIndex index : unit_.files.indices()) {
      const File& file = unit_.files[index];
      if (!contains(file.text, name)) continue;
      const Outline outline = outline_of(file.text, Outline::Parts::directives);
      const auto defines = [&](const Definition& one) { return one.name == name && !file.is_library; };
      if (std::ranges::any_of(outline.definitions, defines)) return true;
      const Code& code = locator_.code(index);
      for (size_t at = 1; at < code.size(); ++at) {
        if (code.word(at) == name && code.word(at + 1) == "(" && is_name(code.word(at - 1)) &&
            !is_listed(code.word(at - 1), "return else"))
          return true;
      }
    }
    return false;
  }

  /// The first at or after `at`, or else the last before it.
  static std::optional<size_t> nearest(Words words, std::string_view name, size_t at) {
    std::optional<size_t> found;
    for (size_t index = 0; index < words.size() && !(found >= at); ++index) {
      if (words[index].text == name) found = index;
    }
    return found;
  }

  [[nodiscard]] bool fits(const CudaChange& row, const Located& error, bool is_quoted, Words words,
                          std::optional<size_t> where, size_t at) const {
    const std::string& message = error.diagnostic.message;
    const auto word = [&](ptrdiff_t step) {
      return where && *where + step < words.size() ? words[*where + step].text : "";
    };
    if (row.key.ends_with("()")) {
      if (contains(row.advice, "device code")) return error.kind == ErrorKind::host_call && is_quoted;
      return word(1) == "(" && (at >= *where || looks_like_macro(words[at].text)) &&
             contains_any(message,
                          "too few arguments|too many arguments|no suitable|incompatible with parameter|"
                          "no instance of overloaded|not convert|invalid conversion|no matching function");
    }
    if (const std::string_view scope = scope_of(row); !scope.empty()) {
      const std::string_view inner = scope.substr(scope.rfind(':') + 1);
      if (is_quoted && contains(message, inner) && error.kind == ErrorKind::unknown_member) return true;
      const auto opens_scope = [&](const File& file) {
        return contains(file.text, concat("using namespace ", scope, ';'));
      };
      if (is_quoted && error.kind == ErrorKind::undeclared_name &&
          std::ranges::any_of(unit_.files, opens_scope))
        return true;
      return row.since != "-" && word(-1) == "::" && word(-2) == inner && *where - at <= 2;
    }
    const bool is_common_word = !contains_any(row.key, "cu|CU|__|Ref|_as_");  // It may be the user's own.
    return (is_quoted ? error.kind == ErrorKind::undeclared_name
                      : message.starts_with(concat(row.key, " is not a"))) &&
           (!is_common_word || word(1) == (is_listed(row.key, "texture surface") ? "<" : "("));
  }

  bool holds(const CudaChange& row) {
    if (!version_) version_ = toolkit_version(request_);
    std::string_view since = row.since;
    if (consume(since, "sm_")) {
      int lowest = *version_ >= 13000 ? 75 : 52;
      const std::vector<Target>& targets = request_.unit.flags.targets;
      if (!targets.empty())
        lowest = std::ranges::min(targets, {}, [](const Target& one) {
                   return one.source.version;
                 }).source.version;
      return lowest != 0 && std::cmp_less(lowest, consume_number(since).value_or(0));
    }
    const uint32_t major = consume_number(since).value_or(0);
    return *version_ != 0 &&
           *version_ >= major * 1000 + (consume(since, ".") ? to_number(since).value_or(0) * 10 : 0);
  }

  static Use use_at(const CudaChange& row, FileIndex file, Words words, size_t at) {
    Use use{file, words[at].range};
    const std::string_view scope = scope_of(row);
    if (scope.empty() || (at > 0 && is_listed(words[at - 1].text, ". ->"))) return use;
    const bool is_qualified = at >= 2 && words[at - 1].text == "::" && words[at - 2].text == scope;
    if (is_qualified) use.range.begin = words[at - 2].range.begin;
    use.is_whole = is_qualified && (at < 4 || words[at - 3].text != "::" || !is_name(words[at - 4].text));
    return use;
  }

  /// The use in a macro of the user's, if there is just one.
  [[nodiscard]] std::optional<Use> use_in_macro(const CudaChange& row) const {
    std::vector<Use> uses;
    for (const FileIndex index : unit_.files.indices()) {
      const File& file = unit_.files[index];
      if (file.is_library || file.is_option() || !contains(file.text, name_of(row))) continue;
      const Outline outline = outline_of(file.text, Outline::Parts::directives);
      for (const Definition& one : outline.definitions) {
        if (const auto at = nearest(one.body, name_of(row), 0))
          uses.push_back(use_at(row, index, one.body, *at));
      }
    }
    return uses.size() == 1 ? std::optional(uses.front()) : std::nullopt;
  }

  /// After `texture<…> t`, the compiler does not know `t` either.
  void note_declared_name(Words words, size_t at) {
    const bool is_template = at + 1 < words.size() && words[at + 1].text == "<";
    if (is_template && is_listed(words[at].text, "texture surface") && words.size() > 2 &&
        is_name(words.end()[-2].text))
      lost_names_.emplace(words.end()[-2].text);
  }

  void advise(const CudaChange& row, const std::optional<Use>& use, Located& error) {
    std::string text = concat("'", row.key.ends_with("()") ? name_of(row) : row.key, "' ");
    if (row.since.starts_with("sm_")) {
      text += concat(
          "needs ", row.since,
          " or later; compile for that, or put this under #if __CUDA_ARCH__ >= ", row.since.substr(3), '0');
    } else if (row.since == "-") {
      text += concat("is defined in <", row.header, ">; include it");
    } else {
      text += row.since == "0"
                  ? "is no longer in CUDA"
                  : concat(row.key.ends_with("()") ? "was changed" : "was removed", " in CUDA ", row.since);
    }
    std::string replacement(row.replacement);
    const auto opens_cuda = [](const File& file) {
      return contains_any(file.text, "namespace cuda|::cuda {|::cuda{");
    };
    if (replacement.starts_with("cuda::") && std::ranges::any_of(unit_.files, opens_cuda) && use &&
        !text_before(unit_.files[use->file].text, use->range.begin).ends_with("::"))
      replacement.insert(0, "::");
    if (!replacement.empty()) text += concat("; write '", replacement, "'");
    if (!row.advice.empty()) text += concat("; ", row.advice);

    const auto includes_it = [&](const File& file) {
      return std::ranges::count(file.lexed.includes, row.header, &Include::name) != 0;
    };
    const bool needs_header =
        !row.header.empty() && (row.since == "-" || !use || !includes_it(unit_.files[use->file]));
    if (needs_header && row.since != "-") text += concat(" (from <", row.header, ">)");
    Diagnostic& diagnostic = error.diagnostic;
    diagnostic.message.resize(without_suggestion(diagnostic.message).size());
    diagnostic.fixes.clear();
    std::erase_if(diagnostic.notes, [](const Note& note) {
      return contains_any(note.message, "suggested|candidate|function ");
    });
    const bool is_on_one_line = use && !contains(use->range.in(unit_.files[use->file].text), "\n");
    const auto hides_cuda = [](const File& file) {
      return contains_any(file.text, "struct cuda |class cuda |struct cuda{");
    };
    const bool means_the_same =
        !replacement.empty() && use && use->is_whole && !is_users_own(row.replacement) &&
        (!contains(replacement, "cuda::") || std::ranges::none_of(unit_.files, hides_cuda)) &&
        !(contains(replacement, "<>") &&
          trim(text_before(unit_.files[use->file].text, use->range.begin)).ends_with("using"));
    if (is_on_one_line && (row.since == "-" || means_the_same)) {
      const SourceOffset start = place_for_include(locator_, {use->file, use->range.begin});
      if (needs_header)
        diagnostic.fixes.push_back(
            {locator_.place(use->file, {start, start}), concat("#include <", row.header, ">\n")});
      if (!replacement.empty())
        diagnostic.fixes.push_back({locator_.place(use->file, use->range), replacement});
      diagnostic.fix_is_certain = row.since != "-" || !includes_it(unit_.files[use->file]);
    }
    const bool is_elsewhere =
        use && locator_.place(use->file, use->range).physical_line != diagnostic.place.physical_line;
    error.add_note({is_elsewhere ? locator_.place(use->file, use->range) : Place(), std::move(text)});
    error.is_settled = error.is_explained = true;
    if (const auto words = statement_at(error.found->position);
        !words.empty() && error.kind != ErrorKind::missing_header)
      statements_.insert({error.found->position.file, words.front().range.begin});
  }

  const CudaChange* settle_header(Located& error) {
    const auto [file, offset] = error.found->position;
    const Include* include = unit_.files[file].include_at(offset);
    if (!include) return nullptr;
    const auto row = std::ranges::find(cuda_changes(), concat('<', include->name, '>'), &CudaChange::key);
    if (row != cuda_changes().end() && holds(*row)) {
      advise(*row, Use{file, include->range, !include->computed}, error);
      return &*row;
    }
    for (const std::string& folder : request_.unit.environment.toolkit_dirs) {
      const std::string moved = join_path(folder, "cccl");
      if (error.is_settled || !is_file(join_path(moved, include->name))) continue;
      error.add_note({{}, concat("CUDA 13 has moved this header; give the host compiler -isystem ", moved)});
      error.is_settled = true;
    }
    return nullptr;
  }

  const Locator& locator_;
  const Unit& unit_;
  const ParseRequest& request_;
  std::optional<uint32_t> version_;
  std::set<Position> statements_;  ///< Where those start that have a settled error.
  std::set<std::string, std::less<>> lost_names_;
};

}  // namespace

const std::vector<CudaChange>& cuda_changes() {
  static const auto& rows = *new std::vector<CudaChange>([] {  // Other threads may be compiling at exit.
    std::vector<CudaChange> all;
    for (const std::string_view line : split(data_file("cuda-changes.txt"), '\n')) {
      std::vector<std::string_view> cells = split(line, '|');
      if (cells.size() < 2 || line.starts_with('#')) continue;
      cells.resize(5);
      all.push_back({trim(cells[0]), trim(cells[1]), trim(cells[2]), trim(cells[3]), trim(cells[4])});
    }
    return all;
  }());
  return rows;
}

bool may_need_migration(std::string_view text) {
  return std::ranges::any_of(cuda_changes(), [&](const CudaChange& row) {
    const std::string_view word =
        row.key.starts_with('<') ? row.key.substr(1, row.key.size() - 2) : name_of(row);
    return (!row.replacement.empty() || row.since == "-") && contains(text, word) &&
           (scope_of(row).starts_with("cuda") || contains(text, scope_of(row)));
  });
}

void advise_on_cuda_changes(std::vector<Located>& all, const Locator& locator, const ParseRequest& request) {
  if (request.compiler.language == Language::opencl) return;
  Migrator migrator(locator, request);
  std::set<std::pair<const CudaChange*, Position>> seen;
  std::vector<Located> kept;
  for (Located& one : all) {
    const CudaChange* row = one.is_explainable() ? migrator.settle(one) : nullptr;
    if (!row || seen.emplace(row, one.found->position).second) kept.push_back(std::move(one));
  }
  std::erase_if(kept, [&](const Located& one) {
    return !seen.empty() && one.is_explainable() && migrator.follows(one);
  });
  all = std::move(kept);
}

}  // namespace glyphcc
