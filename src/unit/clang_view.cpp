// The files and the search path that Clang is shown of a unit.
#include "unit/clang_view.h"

#include <algorithm>
#include <map>

#include <clang/Basic/FileManager.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Tooling/Tooling.h>

#include "os/paths.h"
#include "os/platform.h"
#include "unit/assemble.h"
#include "unit/stand_ins.h"

namespace glyphcc {
namespace {

namespace fs = llvm::sys::fs;
namespace vfs = llvm::vfs;

// Clang sees none of the user's folders. Those that it searches are made up, so that each of its lookups
// tells where in the search it is:
//
//     /glyphcc/3/NAME                   NAME in the third folder of the search; the 0th is empty
//     /glyphcc/given/NAME               the header that was given under that name
//     /glyphcc/3/glyphcc-7/glyphcc-7    file 7, from the third folder, after which its #include_next goes on
//     /glyphcc/3/glyphcc-7/NAME         "NAME" in file 7, if that is found before any folder is searched
//
// A path of any form but the third is a relay: a file that only includes the third.
//
// On Windows they have a drive, without which Clang would not take them for absolute.
constexpr std::string_view made_up(std::string_view path) { return path.substr(is_windows ? 0 : 2); }
constexpr std::string_view root = made_up("B:/glyphcc/");
constexpr std::string_view given_dir = made_up("B:/glyphcc/given");
constexpr std::string_view stand_in_dir = made_up("B:/glyphcc/standard");
constexpr std::string_view resource_dir = made_up("B:/glyphcc/clang");
constexpr std::string_view file_prefix = "/glyphcc-";

/// The folder that a file is in for Clang.
std::string folder_of(const Loader& loader, FileIndex file) {
  const HeaderSearch::Resume resume = loader.resume(file);
  return concat(root, resume ? std::to_string(*resume) : "unsearched", file_prefix, file.value());
}

/// The name by which Clang is to include a file.
std::string name_for_clang(const Loader& loader, FileIndex file) {
  const std::string path = concat(folder_of(loader, file), file_prefix, file.value());
  return loader.resume(file) ? path.substr(path.find(file_prefix, 1) + 1) : path;
}

/// The unit's file that a made-up path stands for.
std::optional<FileIndex> open_made_up(Loader& loader, const std::string& path) {
  const HeaderSearch& search = loader.search();
  for (size_t at = path.size(); at > 0 && (at = path.rfind(file_prefix, at - 1)) != std::string::npos;) {
    std::string_view rest = std::string_view(path).substr(at + file_prefix.size());
    const auto number = consume_number(rest);
    if (!number || !consume(rest, "/") || !loader.files.has(FileIndex(*number))) continue;
    const FileIndex file(*number);
    if (rest == concat(file_prefix.substr(1), *number))
      return parent_path(path) == folder_of(loader, file) ? std::optional(file) : std::nullopt;
    const HeaderSearch::Found found = search.find(loader.files[file].name, {}, {.name = std::string(rest)});
    return found.resume == 0 ? loader.open(found) : std::nullopt;
  }
  std::string_view rest = std::string_view(path).substr(root.size());
  if (consume(rest, "given/")) return loader.open(search.given(std::string(rest)));
  const auto number = consume_number(rest);
  if (!number || !consume(rest, "/") || !search.is_searched(*number - 1, rest)) return std::nullopt;
  HeaderSearch::Found found = search.at(join_path(search.folders()[*number - 1].path, rest));
  found.resume = *number;
  return loader.open(found);
}

// A file's `UniqueID` has one of these for its device, and its index for its number.
constexpr uint64_t unit_device = ~uint64_t{0};
constexpr uint64_t stand_in_device = unit_device - 1;
constexpr uint64_t folder_device = unit_device - 2;
constexpr uint64_t relay_device = unit_device - 3;
constexpr uint64_t resource_device = unit_device - 4;

class MemoryFile : public vfs::File {
 public:
  MemoryFile(vfs::Status status, std::string_view text) : status_(std::move(status)), text_(text) {}
  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name, int64_t /*size*/,
                                                               bool /*terminated*/,
                                                               bool /*changing*/) override {
    return llvm::MemoryBuffer::getMemBuffer(text_, name.str());
  }
  std::error_code close() override { return {}; }

 private:
  vfs::Status status_;
  std::string_view text_;
};

class UnitFileSystem : public vfs::ProxyFileSystem {
 public:
  explicit UnitFileSystem(ClangView& view) : ProxyFileSystem(vfs::getRealFileSystem()), view_(view) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& twine) override {
    const std::string path = twine.str();
    if (const auto file = find(path)) return file->status();
    if (!path.starts_with(root)) return ProxyFileSystem::status(path);
    return describe(path, {folder_device, llvm::hash_value(path)}, 0, fs::file_type::directory_file);
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& twine) override {
    const std::string path = twine.str();
    if (auto file = find(path)) return std::unique_ptr<vfs::File>(std::move(file));
    if (!path.starts_with(root) && is_read_from_disk(path)) return ProxyFileSystem::openFileForRead(path);
    return std::make_error_code(std::errc::no_such_file_or_directory);
  }

 private:
  static vfs::Status describe(const std::string& path, fs::UniqueID id, size_t size, fs::file_type type) {
    return {path, id, {}, 0, 0, size, type, fs::all_read};
  }

  [[nodiscard]] bool is_read_from_disk(const std::string& path) const {
    return path == view_.precompiled_header || is_within_any(path, view_.host_folders) ||
           view_.loader().search().is_toolkit_path(path);
  }

  std::unique_ptr<MemoryFile> find(const std::string& path) {
    const auto make = [&](fs::UniqueID id, std::string_view text) {
      return std::make_unique<MemoryFile>(describe(path, id, text.size(), fs::file_type::regular_file), text);
    };
    Loader& loader = view_.loader();
    std::string_view rest = path;
    std::optional<FileIndex> index;
    const auto embedded = [&](std::span<const EmbeddedFile> files, uint64_t device) {
      const auto file =
          consume(rest, "/") ? std::ranges::find(files, rest, &EmbeddedFile::name) : files.end();
      return file == files.end() ? nullptr
                                 : make({device, static_cast<uint64_t>(file - files.begin())}, file->text);
    };
    if (consume(rest, stand_in_dir)) return embedded(stand_ins(), stand_in_device);
    if (consume(rest, resource_dir)) return embedded(clang_headers(), resource_device);
    if (path.starts_with(root)) {
      index = open_made_up(loader, path);
    } else if (!is_read_from_disk(path)) {
      index = loader.open(loader.search().find({}, {}, {.name = path}));
    }
    if (!index) return nullptr;
    if (parent_path(path) == folder_of(loader, *index) && file_name(path) == file_name(parent_path(path)))
      return make({unit_device, index->value()}, view_.text(*index));
    const auto relay =
        relays_.try_emplace(*index, concat("#include \"", name_for_clang(loader, *index), "\"\n")).first;
    return make({relay_device, index->value()}, relay->second);
  }

  ClangView& view_;
  std::map<FileIndex, std::string> relays_;
};

}  // namespace

const std::string& ClangView::text(FileIndex file) {
  if (!texts_.has(file)) texts_.resize(file.value() + 1);
  if (!texts_[file]) {
    const File& source = loader_.files[file];
    std::vector<Replacement> edits = source.lexed.for_clang;
    extend(edits, resolved_includes(source, [&](const Include& include) -> std::string {
             if (include.target.file) return concat('"', name_for_clang(loader_, *include.target.file), '"');
             if (!include.is_next() || include.name.empty()) return {};
             const bool is_toolkits = toolkit_ != ToolkitHeaders::hidden && !include.toolkit_path.empty();
             if (!is_toolkits && toolkit_ == ToolkitHeaders::with_hosts) return {};
             return concat('"', is_toolkits ? include.toolkit_path : join_path(stand_in_dir, include.name),
                           '"');
           }));
    edits.push_back({{}, concat("#line 1 ", quote(source.name), '\n')});
    texts_[file] = rewrite(source.text, {}, edits);
  }
  return texts_[file]->text;
}

void ClangView::cut_main_file(size_t size) {
  text(main_file);
  texts_[main_file]->text.resize(size);
}

bool ClangView::is_made_up(std::string_view path) { return path.starts_with(root); }

std::optional<FileIndex> ClangView::file_of(const clang::SourceManager& sources, clang::FileID id) {
  const auto entry = sources.getFileEntryRefForID(id);
  if (!entry || entry->getUniqueID().getDevice() != unit_device) return std::nullopt;
  return FileIndex(entry->getUniqueID().getFile());
}

clang::SourceLocation ClangView::included_at(const clang::SourceManager& sources, clang::FileID id) {
  const clang::SourceLocation where = sources.getExpansionLoc(sources.getIncludeLoc(id));
  const auto includer =
      where.isValid() ? sources.getFileEntryRefForID(sources.getFileID(where)) : std::nullopt;
  return includer && includer->getUniqueID().getDevice() == relay_device
             ? included_at(sources, sources.getFileID(where))
             : where;
}

std::optional<Position> ClangView::position(const clang::SourceManager& sources,
                                            clang::SourceLocation where) const {
  if (where.isInvalid() || !where.isFileID()) return std::nullopt;
  const auto [id, offset] = sources.getDecomposedLoc(where);
  const auto file = file_of(sources, id);
  if (!file) return std::nullopt;
  return Position{*file, texts_[*file]->to_source(OutputOffset{offset})};
}

void ClangView::set_predefines(clang::Preprocessor& preprocessor, std::string_view more) const {
  std::string text;
  for (const std::string_view line : split(preprocessor.getPredefines(), '\n')) {
    // What the language itself defines is the same in every compiler.
    const bool standard = line.starts_with("#define __cpp_") || line.starts_with("#define __cplusplus") ||
                          line.starts_with("#define __STDC__") || line.starts_with("#define __STDC_HOSTED__");
    if (standard) text += concat(line, '\n');
  }
  preprocessor.setPredefines(concat(text, includes_of(File::Role::macro),
                                    loader_.request().environment.prelude, '\n', more, '\n',
                                    includes_of(File::Role::forced_include)));
}

// Clang's predefines end with the includes of its own command, which the macros must come before.
void ClangView::add_options_to_predefines(clang::Preprocessor& preprocessor, std::string_view more) const {
  std::string text = preprocessor.getPredefines();
  text.insert(std::min(text.find("#include"), text.size()), includes_of(File::Role::macro));
  preprocessor.setPredefines(concat(text, more, '\n', includes_of(File::Role::forced_include)));
}

std::string ClangView::includes_of(File::Role role) const {
  std::string text;
  for (const FileIndex index : loader_.files.indices()) {
    if (loader_.files[index].role == role)
      text += concat("#include \"", name_for_clang(loader_, index), "\"\n");
  }
  return text;
}

void ClangView::run(std::unique_ptr<clang::FrontendAction> action, Strings arguments,
                    clang::DiagnosticConsumer& diagnostics) {
  const UnitRequest& request = loader_.request();
  arguments.insert(arguments.begin(), {"glyphcc", "-cc1", "-nostdsysteminc", "-nobuiltininc", "-ferror-limit",
                                       "0", "-fno-caret-diagnostics", "-fno-spell-checking"});
  arguments.emplace_back(request.environment.trigraphs ? "-ftrigraphs" : "-fno-trigraphs");
  extend(arguments, {"-iquote", concat(root, 0)});
  const HeaderSearch& search = loader_.search();
  for (size_t index = 0; index <= search.folders().size(); ++index) {
    if (index == search.first_angled()) extend(arguments, {"-I", std::string(given_dir)});
    if (index == search.folders().size()) break;
    const HeaderSearch::Folder& folder = search.folders()[index];
    const bool with_hosts = toolkit_ == ToolkitHeaders::with_hosts;
    // One of the host's folders keeps its place among them.
    if (folder.is_toolkit && toolkit_ != ToolkitHeaders::hidden &&
        std::ranges::count(host_folders, real_path(folder.path)) == 0)
      extend(arguments, {with_hosts ? "-isystem" : "-I", absolute_path(folder.path)});
    if (!folder.is_toolkit)
      extend(arguments, {index < search.first_angled() ? "-iquote" : "-I", concat(root, index + 1)});
  }
  if (toolkit_ == ToolkitHeaders::with_hosts) {
    // As in Clang's own search, its headers come after the C++ library's, which its wrappers come before.
    Strings folders = host_folders;
    const auto is_of_c = [](const std::string& folder) { return !contains(folder, "/c++"); };
    folders.emplace(std::ranges::find_if(folders, is_of_c), resource_dir);
    if (std::ranges::count(arguments, "-fcuda-is-device") != 0)
      folders.insert(folders.begin(), concat(resource_dir, "/cuda_wrappers"));
    for (const std::string& folder : folders) extend(arguments, {"-internal-isystem", folder});
  }
  if (request.environment.stand_ins != StandIns::none) arguments.push_back(concat("-I", stand_in_dir));
  arguments.push_back(name_for_clang(loader_, main_file));

  const auto files = llvm::makeIntrusiveRefCnt<clang::FileManager>(
      clang::FileSystemOptions(), llvm::makeIntrusiveRefCnt<UnitFileSystem>(*this));
  clang::tooling::ToolInvocation invocation(std::move(arguments), std::move(action), files.get());
  invocation.setDiagnosticConsumer(&diagnostics);
  invocation.run();
}

}  // namespace glyphcc
