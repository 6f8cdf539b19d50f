// The step in which Clang parses a unit that the compiler has refused.
#include "explain/parse/explain.h"

#include <algorithm>

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Sema.h>

#include "explain/parse/bodies.h"
#include "explain/parse/collector.h"
#include "explain/parse/command.h"
#include "explain/parse/fix_trial.h"
#include "explain/parse/preamble.h"
#include "explain/parse/prelude.h"
#include "explain/parse/repairs.h"
#include "explain/parse/warnings/finder.h"
#include "os/paths.h"
#include "unit/clang_versions.h"

namespace glyphcc {
namespace {

/// What the parts of one run of Clang share.
struct Run {
  const ParseRequest& request;
  ClangView& view;
  std::optional<FileIndex> open_file;
  llvm::IntrusiveRefCntPtr<Speller> speller = llvm::makeIntrusiveRefCnt<Speller>();
  bool has_started = false;
  bool lacks_header = false;
};

class SkipMissingHeaders : public clang::PPCallbacks {
 public:
  explicit SkipMissingHeaders(Run& run) : run_(run) {}

  // Clang's own header asks for one of cuRAND's, which many toolkits come without.
  bool FileNotFound(llvm::StringRef name) override {
    run_.lacks_header |= name != "curand_mtgp32_kernel.h";
    return true;
  }

 private:
  Run& run_;
};

/// `Base` is the action that only parses, or the one that also writes a precompiled header.
template <class Base>
class Action : public Base {
 public:
  explicit Action(Run& run) : run_(run) {}

 protected:
  bool BeginInvocation(clang::CompilerInstance& compiler) override {
    compiler.getFrontendOpts().SkipFunctionBodies = !run_.request.enters_libraries;
    compiler.getPreprocessorOpts().GeneratePreamble = std::is_same_v<Base, clang::GeneratePCHAction>;
    // A preamble lets the size of the main file change only if that file is remapped.
    compiler.getPreprocessorOpts().addRemappedFile(
        compiler.getFrontendOpts().Inputs.front().getFile(),
        llvm::MemoryBuffer::getMemBuffer(run_.view.text(main_file)).release());
    return Base::BeginInvocation(compiler);
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef file) override {
    const auto& editing = run_.request.editing;
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    if (compiler.getPreprocessorOpts().GeneratePreamble) consumers.push_back(make_preamble_trimmer());
    if (!consumers.emplace_back(Base::CreateASTConsumer(compiler, file))) return nullptr;
    consumers.push_back(make_body_skipper(run_.view, run_.open_file,
                                          editing && editing->change ? &*editing->change : nullptr));
    if (run_.request.seeks_warnings) consumers.push_back(make_warning_finder(run_.view));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  void ExecuteAction() override {
    clang::CompilerInstance& compiler = this->getCompilerInstance();
    clang::Preprocessor& preprocessor = compiler.getPreprocessor();
    if (run_.request.headers == ParseRequest::Headers::prelude) {
      run_.view.set_predefines(preprocessor, prelude(run_.request.compiler.language));
    } else if (compiler.getPreprocessorOpts().ImplicitPCHInclude.empty()) {
      // Clang's header leaves this macro empty, and much code has `#if __CUDACC__`.
      run_.view.add_options_to_predefines(
          preprocessor, "#ifdef __CUDACC__\n#undef __CUDACC__\n#define __CUDACC__ 1\n#endif");
    }
    preprocessor.addPPCallbacks(std::make_unique<SkipMissingHeaders>(run_));
    compiler.createSema(this->getTranslationUnitKind(), nullptr);
    run_.speller->InitializeSema(compiler.getSema());
    compiler.getSema().addExternalSource(as_external_source(run_.speller));
    run_.has_started = true;
    Base::ExecuteAction();
  }

 private:
  Run& run_;
};

class Parser {
 public:
  Parser(const ParseRequest& request, Loader& loader, Strings arguments)
      : request_(request), loader_(loader), arguments_(std::move(arguments)) {
    for (const FileIndex file : loader.files.indices()) {
      if (request.editing && real_path(loader.files[file].name) == request.editing->file) open_file_ = file;
      Repairs repairs = find_repairs(loader.files[file].text, file);
      extend(loader.files[file].lexed.for_clang, repairs.edits);
      extend(repaired_, repairs.explanations);
    }
  }

  Result<Parse> parse() {
    return request_.headers == ParseRequest::Headers::prelude ? with_prelude() : with_real_headers();
  }

  [[nodiscard]] size_t repair_count() const { return repaired_.size(); }

 private:
  Result<Parse> with_prelude() {
    ClangView view(loader_, ToolkitHeaders::hidden);
    auto found = run<clang::SyntaxOnlyAction>(view, {"-fsyntax-only"});
    if (!found) return found.error();
    const bool needs_no_header = !found->lacks_header && !request_.compiler.has_host_side;
    return result(std::move(found->explanations),
                  needs_no_header && request_.compiler.language == Language::cuda);
  }

  Result<Parse> with_real_headers() {
    ClangView view(loader_, ToolkitHeaders::with_hosts);
    const auto& editing = request_.editing;
    const PreambleBounds bounds = editing ? preamble_bounds(view, open_file_) : PreambleBounds();
    const std::string key = editing ? preamble_key(view, request_.compiler, arguments_, bounds) : "";
    auto preamble = editing ? load_preamble(editing->preamble_folder, key, view) : std::nullopt;
    if (!preamble && editing && editing->change) return Error{"the file has no preamble yet"};
    auto folders = preamble ? preamble->host_folders
                            : host_folders(request_.compiler, request_.unit.flags.preprocessing.sysroot);
    if (!folders) return folders.error();
    view.host_folders = *folders;
    if (!preamble && editing && editing->may_build_preamble) {
      auto built = build({.key = key, .host_folders = *folders}, bounds);
      if (!built) return built.error();
      preamble = std::move(*built);
    }

    Strings arguments = {"-fsyntax-only"};
    if (preamble) {
      view.precompiled_header = preamble->path;
      extend(arguments,
             {"-include-pch", preamble->path, "-fno-validate-pch", "-fallow-pch-with-compiler-errors",
              concat("-preamble-bytes=", bounds.size, ',', int{bounds.ends_line})});
    }
    const auto found = run<clang::SyntaxOnlyAction>(view, arguments);
    if (!found) return found.error();
    std::vector<Explanation> all = preamble ? preamble->explanations : std::vector<Explanation>();
    extend(all, found->explanations);
    // A name may be unknown only because Clang could not read a header, or a declaration in one.
    const bool lacks_header = found->lacks_header || (preamble && preamble->lacks_header);
    for (Explanation& one : all) {
      const bool is_new_name =
          one.is_of_name() && !lacks_header && !found->names_in_preamble.contains(one.token);
      if (lacks_header || (preamble && preamble->has_errors))
        one.is_sure &= is_new_name || one.kind == Explanation::Kind::missing_token;
    }
    return result(std::move(all), true);
  }

  struct Found {
    std::vector<Explanation> explanations;
    bool has_errors = false;
    bool lacks_header = false;
    std::set<std::string> names_in_preamble;
  };

  template <class Base>
  Result<Found> run(ClangView& view, Strings arguments) const {
    extend(arguments, arguments_);
    Run run{request_, view, open_file_};
    Collector collector(view, *run.speller);
    view.run(std::make_unique<Action<Base>>(run), std::move(arguments), collector);
    if (!run.has_started || collector.has_given_up) return Error{"Clang could not read the unit"};
    const bool has_errors = collector.has_errors;
    return Found{std::move(collector).take(), has_errors, run.lacks_header,
                 std::move(run.speller->names_in_preamble)};
  }

  Result<Preamble> build(Preamble preamble, PreambleBounds bounds) const {
    const std::string& folder = request_.editing->preamble_folder;
    const auto path = new_preamble_path(folder);
    if (!path) return path.error();
    ClangView view(loader_, ToolkitHeaders::with_hosts);
    view.host_folders = preamble.host_folders;
    view.cut_main_file(bounds.size);
    auto found = run<clang::GeneratePCHAction>(
        view, {"-emit-pch", "-o", *path, "-fno-temp-file", "-fallow-pch-with-compiler-errors"});
    if (!found) return found.error();
    preamble.path = *path;
    preamble.headers = headers_read(view);
    preamble.explanations = std::move(found->explanations);
    preamble.has_errors = found->has_errors;
    preamble.lacks_header = found->lacks_header;
    if (const auto saved = save_preamble(folder, preamble); !saved) return saved.error();
    return preamble;
  }

  [[nodiscard]] Parse result(std::vector<Explanation> explanations, bool is_whole) const {
    explanations.insert(explanations.begin(), repaired_.begin(), repaired_.end());
    return {std::move(explanations), is_whole};
  }

  const ParseRequest& request_;
  Loader& loader_;
  Strings arguments_;
  std::optional<FileIndex> open_file_;
  std::vector<Explanation> repaired_;
};

}  // namespace

Result<Parse> explain(ParseRequest request) {
  auto arguments = clang_arguments(request);
  if (!arguments) return arguments.error();
  request.unit.environment.stand_ins = StandIns::none;
  Loader loader(request.unit, Mapping::drop);
  if (const auto loaded = loader.load(); !loaded) return loaded.error();
  for (File& file : loader.files) file.lexed.findings.clear();
  Parser parser(request, loader, std::move(*arguments));
  auto parse = parser.parse();
  if (!parse) return parse;
  if (request.seeks_warnings)
    return Parse{.warnings = warnings_of(std::move(loader).finish(), parse->explanations)};
  if (request.editing) request.editing->may_build_preamble = false;
  try_fixes(*parse, parser.repair_count(), loader.files, [&] { return parser.parse(); });
  return parse;
}

}  // namespace glyphcc
