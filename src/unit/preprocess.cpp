// Runs Clang's preprocessor over a unit, to learn what a lexer cannot.
#include <algorithm>
#include <map>
#include <set>

#include <clang/Basic/Diagnostic.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>

#include "source/outline.h"
#include "unit/choices.h"
#include "unit/macros/disputed_text.h"
#include "unit/macros/disputes.h"
#include "unit/macros/expansions.h"
#include "unit/macros/hazards.h"
#include "unit/macros/toolkit_macros.h"
#include "unit/overrides.h"
#include "unit/unit.h"

namespace glyphcc {
namespace {

/// Which parts of one file were skipped, over all its inclusions.
struct Coverage {
  int inclusions = 0;

  /// How many inclusions skip the text from each offset on. Until `add_up`, it holds the changes in that
  /// number.
  std::map<SourceOffset, int> skips;

  void add_up() {
    int total = 0;
    for (auto& [offset, change] : skips) change = total += change;
  }
  [[nodiscard]] int live_count(SourceOffset offset) const {
    const auto after = skips.upper_bound(offset);
    return inclusions - (after == skips.begin() ? 0 : std::prev(after)->second);
  }
  [[nodiscard]] std::vector<SourceRange> dead() const {
    if (inclusions == 0) return {{{}, SourceOffset::max()}};
    std::vector<SourceRange> ranges;
    for (auto step = skips.begin(); step != skips.end(); ++step) {
      if (step->second == inclusions) ranges.push_back({step->first, std::next(step)->first});
    }
    return ranges;
  }
};

class Observer : public clang::PPCallbacks {
 public:
  Observer(ClangView& view, clang::Preprocessor& preprocessor, const Disputes& disputes)
      : watcher(view, preprocessor, disputes),
        disputes_(disputes),
        view_(view),
        loader_(view.loader()),
        preprocessor_(preprocessor),
        sources_(preprocessor.getSourceManager()) {}

  void LexedFileChanged(clang::FileID id, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind /*kind*/, clang::FileID /*previous*/,
                        clang::SourceLocation /*where*/) override {
    if (reason != LexedFileChangeReason::EnterFile) return;
    if (const auto index = ClangView::file_of(sources_, id)) {
      File& file = loader_.files[*index];
      if (coverage(*index).inclusions++ != 0 || *index == main_file) return;
      if (const auto parent = view_.position(sources_, ClangView::included_at(sources_, id))) {
        file.parent = parent;
      }
      file.parent_is_certain = true;
    } else if (const auto entry = sources_.getFileEntryRefForID(id)) {
      loader_.unit.external_inclusions.push_back(
          {entry->getName().str(), last_include_.file, last_include_.range});
    }
  }

  bool FileNotFound(llvm::StringRef /*name*/) override { return true; }

  void InclusionDirective(clang::SourceLocation /*hash*/, const clang::Token& keyword, llvm::StringRef name,
                          bool angled, clang::CharSourceRange /*range*/, clang::OptionalFileEntryRef /*file*/,
                          llvm::StringRef /*search_path*/, llvm::StringRef /*relative_path*/,
                          const clang::Module* /*module*/, bool /*imported*/,
                          clang::SrcMgr::CharacteristicKind /*kind*/) override {
    const auto at = view_.position(sources_, keyword.getLocation());
    if (!at) return;
    const Include* include = loader_.files[at->file].include_at(at->offset);
    if (!include) return;
    last_include_ = {{}, at->file, include->range};
    if (!include->computed) return;
    Include found = *include;
    found.name = name;
    found.angled = angled;
    loader_.resolve(at->file, found);
    Meanings& meanings = computed_[{at->file, found.range.begin}];
    meanings.headers.emplace(angled ? concat('<', found.name, '>') : concat('"', found.name, '"'), found);
    meanings.is_disputed |=
        last_disputed_ && last_disputed_->file == at->file && found.range.contains(last_disputed_->offset);
  }

  void HasInclude(clang::SourceLocation where, llvm::StringRef name, bool angled,
                  clang::OptionalFileEntryRef file, clang::SrcMgr::CharacteristicKind /*kind*/) override {
    const auto at = view_.position(sources_, sources_.getExpansionLoc(where));
    if (!at) return;
    if (const auto spelled = view_.position(sources_, sources_.getSpellingLoc(where))) {
      const Include* written = loader_.files[spelled->file].include_at(spelled->offset);
      if (written && written->is_test() && written->range.contains(spelled->offset)) return;
    }
    Include test{.kind = test_is_next_ ? Include::Kind::has_include_next : Include::Kind::has_include,
                 .range = {at->offset, at->offset},
                 .name = name.str(),
                 .angled = angled};
    loader_.resolve(at->file, test);
    // Within a macro, Clang forgets where the search is to go on.
    if (test.is_next() && file.has_value() != (test.target != Include::missing))
      return refuse_test(at->file, test);
    made_tests_.push_back({at->file, std::move(test)});
  }

  void If(clang::SourceLocation keyword, clang::SourceRange /*condition*/,
          ConditionValueKind value) override {
    end_condition(keyword, "if", value);
  }

  void Elif(clang::SourceLocation keyword, clang::SourceRange /*condition*/, ConditionValueKind value,
            clang::SourceLocation /*start*/) override {
    end_condition(keyword, "elif", value);
  }

  void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation last_directive) override {
    const auto begin = view_.position(sources_, range.getBegin());
    const auto end = view_.position(sources_, last_directive.isValid() ? last_directive : range.getEnd());
    if (!begin || !end) return;
    // The range starts at the condition, which was evaluated.
    const SourceOffset body = end_of_line(loader_.files[begin->file].text, begin->offset);
    if (body >= end->offset) return;
    ++coverage(begin->file).skips[body];
    --coverage(begin->file).skips[end->offset];
  }

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& definition,
                    clang::SourceRange range, const clang::MacroArgs* arguments) override {
    const std::string_view word = name.getIdentifierInfo()->getName();
    if (word.starts_with("__has_include")) test_is_next_ = word == "__has_include_next";
    if (preprocessor_.isParsingIfOrElifDirective()) return;
    if (disputes_.has(word))
      last_disputed_ = view_.position(sources_, sources_.getExpansionLoc(range.getBegin()));
    watcher.macro(word, range, *definition.getMacroInfo(), arguments);
  }

  void PragmaDirective(clang::SourceLocation /*where*/, clang::PragmaIntroducerKind introducer) override {
    if (introducer == clang::PIK__Pragma) watcher.pragma_operator();
  }

  /// Writes the results into the loader's files.
  DisputedText finish() {
    settle_made_tests();
    std::vector<std::pair<Position, Position>> conditionals;
    for (const clang::SourceRange range : disputes_.conditionals()) {
      const auto begin = view_.position(sources_, range.getBegin());
      const auto end = view_.position(sources_, range.getEnd());
      if (begin && end) conditionals.emplace_back(*begin, *end);
    }
    // Where the flags are not known, no name is the compiler's for certain, and Clang's is the best guess.
    const bool has_disputes = !loader_.request().environment.flags_unknown &&
                              (!conditionals.empty() || std::ranges::any_of(computed_, [](const auto& entry) {
                                return entry.second.is_disputed;
                              }));
    for (const auto& [file, test] : settle_computed_includes(loader_, std::move(computed_), has_disputes)) {
      if (is_ascii(test.name)) add_alias(file, test);
    }
    if (has_computed_include(loader_.files)) load_overrides(loader_);
    for (const FileIndex index : loader_.files.indices()) {
      File& file = loader_.files[index];
      coverage(index).add_up();
      if (file.role != File::Role::name_expression) file.dead = coverage(index).dead();
    }
    settle_literals(loader_.files, loader_.request().environment, watcher.take_seen(),
                    [&](Position at) { return coverage(at.file).live_count(at.offset); });
    return {loader_.files, conditionals};
  }

  ExpansionWatcher watcher;

 private:
  Coverage& coverage(FileIndex file) {
    if (!coverage_.has(file)) coverage_.resize(file.value() + 1);
    return coverage_[file];
  }

  void end_condition(clang::SourceLocation keyword, std::string_view word, ConditionValueKind value) {
    const auto at =
        tests_in_conditions_ < made_tests_.size() ? view_.position(sources_, keyword) : std::nullopt;
    for (; at && tests_in_conditions_ < made_tests_.size(); ++tests_in_conditions_) {
      made_tests_[tests_in_conditions_].keyword = {at->offset, at->offset + word.size()};
      condition_values_[*at].insert(value == CVK_True);
    }
  }

  /// The compiler finds an alias from every file. So where a name is found in one place and not in another,
  /// each of those conditions is given the value that it has had here. So is each with `__has_include_next`.
  void settle_made_tests() {
    std::map<std::string, std::set<bool>> answers;
    for (const MadeTest& made : made_tests_)
      answers[made.test.name].insert(made.test.target != Include::missing);
    for (const auto& [index, test, keyword] : made_tests_) {
      if (answers[test.name].size() == 1 && !test.is_next()) {
        add_alias(index, test);
        continue;
      }
      File& file = loader_.files[index];
      const std::set<bool>& values = condition_values_[{index, keyword.begin}];
      if (values.size() == 1 && is_listed(keyword.in(file.text), "if elif")) {
        file.expansions.push_back(
            {keyword, concat(keyword.in(file.text), " 1 ? ", int{*values.begin()}, " :")});
      } else {
        refuse_test(index, test);
      }
    }
  }

  void refuse_test(FileIndex file, const Include& test) {
    loader_.files[file].lexed.findings.push_back(
        {Check::unreadable_header, test.range,
         concat("whether this macro finds '", test.name, "' depends on where it is used; write ",
                test.is_next() ? "__has_include_next" : "__has_include", " here")});
  }

  void add_alias(FileIndex includer, const Include& test) {
    if (!test.target.file) return;
    if (!is_ascii(test.name)) {
      loader_.files[includer].lexed.findings.push_back(
          {Check::unreadable_header, test.range,
           concat("'", test.name,
                  "' cannot be found through this macro, since its name is not ASCII; name it directly")});
    } else if (aliased_.insert(test.name).second) {
      loader_.unit.aliases.push_back({test.name, *test.target.file});
    }
  }

  /// A `__has_include` whose name, or whose place, a macro has supplied.
  struct MadeTest {
    FileIndex file;
    Include test;
    SourceRange keyword;  ///< Of its `#if` or `#elif`.
  };
  std::vector<MadeTest> made_tests_;
  bool test_is_next_ = false;       ///< Whether the test that is being read is `__has_include_next`.
  size_t tests_in_conditions_ = 0;  ///< So many of them have their `keyword`.
  std::map<Position, std::set<bool>> condition_values_;

  const Disputes& disputes_;
  ClangView& view_;
  Loader& loader_;
  clang::Preprocessor& preprocessor_;
  const clang::SourceManager& sources_;
  PerFile<Coverage> coverage_;
  ExternalInclusion last_include_;
  std::optional<Position> last_disputed_;  ///< Where a disputed macro was last expanded.
  std::map<Position, Meanings> computed_;
  std::set<std::string> aliased_;
};

/// Whether the unit holds a conclusion of Clang's that the compiler will not check.
bool relies_on_clang(const LoadedFiles& files) {
  return std::ranges::any_of(files, [](const File& file) {
    return !file.expansions.empty() || !file.lexed.literals.empty() || file.lexed.traits.computed_include;
  });
}

/// Drops the findings of the branches that the compiler will not take.
void drop_dead_findings(Loader& loader) {
  if (loader.request().environment.flags_unknown) return;
  for (File& file : loader.files) {
    // A file that is never read raises nothing. In one that is, some faults count wherever they are.
    const bool unread = !file.dead.empty() && file.dead.front().end == SourceOffset::max();
    std::erase_if(file.lexed.findings, [&](const Finding& finding) {
      return unread || (finding.reach != Reach::always && !file.is_live(finding.range.begin));
    });
  }
}

class StudyAction : public clang::PreprocessorFrontendAction {
 public:
  /// `macros` are disputed from the start. A header that Clang has not read, and the compiler may, can change
  /// what came of a macro. So its macros are added to them, and the unit must then be studied again.
  StudyAction(ClangView& view, Strings& macros) : view_(view), loader_(view.loader()), macros_(macros) {}

  void ExecuteAction() override {
    clang::Preprocessor& preprocessor = getCompilerInstance().getPreprocessor();
    preprocessor.getDiagnostics().setSuppressAllDiagnostics(true);
    preprocessor.IgnorePragmas();
    view_.set_predefines(preprocessor);
    const Disputes& disputes = watch<Disputes>(preprocessor, macros_, guards());
    auto& observer = watch<Observer>(view_, preprocessor, disputes);
    const ToolkitMacros& toolkit = watch<ToolkitMacros>(preprocessor);
    preprocessor.EnterMainSourceFile();
    clang::Token token;
    do {
      preprocessor.Lex(token);
      observer.watcher.token(token);
    } while (token.isNot(clang::tok::eof));
    const DisputedText disputed = observer.finish();
    loader_.unit.preprocessed = true;
    if (relies_on_clang(loader_.files)) {
      if (loader_.unit.uses_external)
        loader_.unit.possible_compiler_macros = toolkit.possible_compiler_macros();
      extend(macros_, disputed.macros_of_headers(loader_.files));
      sort_unique(macros_);
    }
    const Environment& environment = loader_.request().environment;
    drop_dead_findings(loader_);
    if (!disputed.empty() || environment.flags_unknown)
      find_hazards(loader_.files, environment, disputed, [&](Position at) {
        return observer.watcher.has_judged(at) && !disputed.may_be_read_again(at.file);
      });
    for (File& file : loader_.files) {
      if (environment.flags_unknown) file.dead.clear();
    }
  }

 private:
  template <class Callbacks>
  Callbacks& watch(auto&&... arguments) {
    auto owned = std::make_unique<Callbacks>(arguments...);
    Callbacks& callbacks = *owned;
    getCompilerInstance().getPreprocessor().addPPCallbacks(std::move(owned));
    return callbacks;
  }

  /// As `Disputes` takes them.
  [[nodiscard]] std::optional<Strings> guards() const {
    if (!loader_.request().environment.flags_unknown) return std::nullopt;
    Strings macros;
    for (const File& file : loader_.files)
      macros.emplace_back(outline_of(file.text, Outline::Parts::directives).guard);
    return macros;
  }

  ClangView& view_;
  Loader& loader_;
  Strings& macros_;
};

}  // namespace

Result<Unit> preprocess(const UnitRequest& request) {
  const Strings arguments = {"-Eonly",
                             "-triple",
                             "x86_64-unknown-linux-gnu",
                             "-x",
                             "c++",
                             "-fgnu-keywords",
                             "-std=" + to_string(request.environment.edition)};
  Strings disputed;
  for (const Macro& macro : request.flags.preprocessing.macros) {
    if (request.environment.flags_unknown) disputed.emplace_back(macro.name());
  }
  sort_unique(disputed);
  for (;;) {
    Loader loader(request, Mapping::keep);
    if (const auto loaded = loader.load(); !loaded) return loaded.error();
    const size_t known = disputed.size();
    ClangView view(loader);
    clang::IgnoringDiagConsumer silence;
    view.run(std::make_unique<StudyAction>(view, disputed), arguments, silence);
    if (!loader.unit.preprocessed)
      return Error{"Clang's preprocessor did not start", Status::compiler_failure};
    Unit unit = std::move(loader).finish();
    extend(disputed, unit.header_macros.names);  // Only the compiler is given those.
    sort_unique(disputed);
    if (disputed.size() == known) return unit;
  }
}

}  // namespace glyphcc
