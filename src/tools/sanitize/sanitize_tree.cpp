// A file that is no source is copied at once. The others wait until it is known how the files include one
// another: that shows which are headers under another extension, and which must be seen with their headers.
// Each of those is then studied. Last come the writes, since a file's text may depend on how others use its
// macros, and on the new names of its headers.
#include "tools/sanitize/sanitize_tree.h"

#include <algorithm>
#include <unordered_map>

#include <llvm/Support/MemoryBuffer.h>

#include "base/policy.h"
#include "options/sources.h"
#include "os/paths.h"
#include "os/platform.h"
#include "os/threads.h"
#include "pipeline/file_macro.h"
#include "pipeline/sanitize.h"
#include "text/decode.h"
#include "text/unicode.h"
#include "tools/sanitize/header_links.h"
#include "tools/sanitize/output_tree.h"
#include "tools/sanitize/tree_scan.h"
#include "unit/host_headers.h"
#include "worker/executor_pool.h"

namespace glyphcc {
namespace {

using Kind = Manifest::Entry::Kind;

/// Whether `line` would be the same directive without the lines around it.
bool stands_alone(std::string_view line) {
  return line.starts_with('#') && (line.ends_with('"') || line.ends_with('>')) && !contains(line, "/*");
}

/// The last parts of the names that `text` may include, but for standard headers and those with a source's
/// extension. To be quick, the lexer gets the whole text only as far as a line that needs it, and otherwise
/// only the directives.
Strings unusual_includes(std::string_view text) {
  constexpr size_t longest_continuation = 256;
  size_t whole = 0;
  std::string lines;
  for (size_t at = text.find("include"); at != std::string_view::npos; at = text.find("include", at)) {
    const size_t begin = text.rfind('\n', at) + 1;
    at = std::min(text.find('\n', at), text.size());
    const std::string_view line = trim(text.substr(begin, at - begin));
    if (stands_alone(line)) {
      lines += concat(line, '\n');
    } else {
      whole = at + longest_continuation;
    }
  }
  Strings names;
  for (const std::string& part : {std::string(text.substr(0, whole)), lines}) {
    for (const Include& include : normalize(part, {.mapping = Mapping::drop}).includes) {
      const bool is_standard =
          include.angled && !contains_any(include.name, "/|.") && is_well_known_header(include.name);
      if (source_kind(include.name) == SourceKind::none && !is_standard)
        names.push_back(file_name(include.name));
    }
  }
  return names;
}

class TreeSanitizer {
 public:
  TreeSanitizer(const TreeOptions& options, Project& project, std::vector<TreeEntry> entries,
                OutputTree* output, TreeReport& report)
      : options_(options), project_(project), entries_(std::move(entries)), output_(output), report_(report) {
    for (const TreeEntry& entry : entries_) {
      if (entry.kind == Kind::file)
        items_.push_back({&entry, join_path(options.source == "." ? "" : options.source, entry.path)});
    }
  }

  /// Gives the links that non-ASCII header names need.
  std::vector<TreeEntry> run() {
    size_t done = 0;
    for_each([&](Item& item) {
      first_look(item);
      const std::scoped_lock lock(mutex_);
      if (options_.progress) options_.progress(++done, items_.size());
    });
    mark_included();
    for_each([&](Item& item) {
      if (item.state != State::maybe_header) return;
      item.is_source ? look_at_source(item) : copy(item);
    });
    if (std::ranges::count(items_, State::unicode, &Item::state) != 0) scan_includes();
    for_each([&](Item& item) {
      if (item.state == State::unicode || item.scanned.needs_headers) item.studied = study(item, {});
      if (item.studied) item.header_names = item.studied->non_ascii_includes;
    });
    HeaderLinks links(entries_);
    for (Item& item : items_) links.rename(item.header_names);
    for_each([&](Item& item) {
      if (item.state != State::done) finish(item);
    });
    report_.files = items_.size();
    if (file_macro_) report_.diagnostics.push_back(file_macro_->second);
    for (const Item& item : items_) {
      extend(report_.diagnostics, item.diagnostics);
      extend(report_.diagnostics, item.scanned.diagnostics);
    }
    drop_repeats(report_.diagnostics);
    return is_windows ? links.needed_as_copies() : links.needed();
  }

  NameTable names;

 private:
  enum class State { done, maybe_header, clean, ascii_code, unicode };
  struct Item {
    const TreeEntry* entry;
    std::string path;
    State state = State::done;
    bool is_source = false;
    bool is_excluded = false;
    Strings included;  ///< As `unusual_includes` gives them.
    ScannedFile scanned;
    std::optional<SanitizedFile> studied;
    std::vector<Replacement> header_names;
    std::vector<Diagnostic> diagnostics;
  };

  void for_each(const std::function<void(Item&)>& work) {
    parallel_for(items_.size(), options_.threads, [&](size_t index) { work(items_[index]); });
  }

  void fail(const Error& error) {
    const std::scoped_lock lock(mutex_);
    if (std::ranges::count(report_.problems, error.message) == 0) report_.problems.push_back(error.message);
  }

  void put(Item& item, std::string_view bytes, const std::string& charset = {}) {
    if (const auto written = output_ ? output_->write(*item.entry, bytes, charset) : Result<>(); !written)
      fail(written.error());
  }

  /// Mapped, since other files may be of any size.
  std::unique_ptr<llvm::MemoryBuffer> map(const Item& item) {
    auto buffer = llvm::MemoryBuffer::getFile(item.path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
    if (buffer) return std::move(*buffer);
    fail({concat("cannot read '", item.path, "': ", buffer.getError().message())});
    return nullptr;
  }

  void copy(Item& item) {
    item.state = State::done;
    if (const auto buffer = map(item)) put(item, buffer->getBuffer());
  }

  /// One remark serves the whole tree. It is the first item's, whichever thread comes first.
  void note_file_macro(const Item& item, std::string_view bytes, const Flags& flags) {
    std::unique_lock lock(mutex_);
    if (!output_ || options_.only_check || (file_macro_ && file_macro_->first < &item)) return;
    lock.unlock();
    auto remark = file_macro_remark(item.path, bytes, flags);
    lock.lock();
    if (remark && (!file_macro_ || &item < file_macro_->first))
      file_macro_.emplace(&item, std::move(*remark));
  }

  void first_look(Item& item) {
    const auto excluded = project_.is_excluded(item.path);
    if (!excluded) return fail(excluded.error());
    item.is_excluded = *excluded;
    if (*excluded) return copy(item);
    const auto buffer = map(item);
    if (!buffer) return;
    const std::string_view bytes = buffer->getBuffer();
    item.is_source = source_kind(item.path) != SourceKind::none;
    if (!item.is_source && bytes.size() > Limits().file_size) return put(item, bytes);
    // In a charset such as ISO-2022-JP, any text is made of bytes that look clean.
    const auto flags = project_.settings_for(item.path);
    const bool clean = flags && flags->charset_of(item.path).empty() && is_clean(bytes);
    const std::string charset = flags && item.is_source ? flags->charset_of(item.path) : "";
    const auto text =
        clean || bytes.size() > Limits().file_size ? Error{} : decode(std::string(bytes), charset);
    item.included = unusual_includes(text ? *text : bytes);
    if (item.is_source && flags) note_file_macro(item, bytes, *flags);
    if (clean) {
      item.state = State::clean;
      return;
    }
    if (item.is_source) return look_at_source(item);
    item.state = State::maybe_header;
    item.is_source = extension(item.path).empty() && text &&
                     (contains(*text, "-*- C++ -*-") || contains('\n' + *text, "\n#pragma once"));
  }

  /// Takes each file for a source whose name a source includes, directly or through a link.
  void mark_included() {
    std::unordered_multimap<std::string, Item*> others;
    std::unordered_multimap<std::string, std::string> links;
    Strings pending;
    for (const TreeEntry& entry : entries_) {
      if (entry.kind == Kind::link) links.emplace(file_name(entry.path), file_name(entry.target));
    }
    for (Item& item : items_) {
      if (item.is_source) extend(pending, item.included);
      if (!item.is_source && item.state != State::done) others.emplace(file_name(item.path), &item);
    }
    while (!pending.empty()) {
      const std::string name = std::move(pending.back());
      pending.pop_back();
      while (const auto link = links.extract(name)) pending.push_back(link.mapped());
      while (const auto other = others.extract(name)) {
        other.mapped()->is_source = true;
        extend(pending, other.mapped()->included);
      }
    }
  }

  Result<Flags> flags_of(const std::string& path) {
    auto flags = project_.settings_for(path);
    if (!flags) return flags;
    for (const std::string& folder : {options_.source, join_path(options_.source, "include")})
      flags->preprocessing.add_folder(SearchFolder::Kind::include, folder);
    return flags;
  }

  void look_at_source(Item& item) {
    const auto flags = flags_of(item.path);
    const auto text =
        flags ? read_text(item.path, flags->charset_of(item.path), flags->limits.file_size) : flags.error();
    const Normalized lexed =
        text ? normalize(*text, {.limits = flags->limits, .mapping = Mapping::drop}) : Normalized();
    const auto has_ascii_name = [](const Include& include) { return is_ascii(include.name); };
    const bool is_plain = !lexed.has_unicode() && std::ranges::all_of(lexed.includes, has_ascii_name);
    item.state = is_plain ? State::ascii_code : State::unicode;
  }

  void scan_includes() {
    std::vector<TreeFile> files;
    files.reserve(items_.size());
    for (const Item& item : items_)
      files.push_back({item.path, item.entry->path, item.is_excluded, item.is_source});
    auto scanned = scan_tree(files, project_, [&](const std::string& path) { return flags_of(path); });
    if (!scanned) return fail(scanned.error());
    for (size_t index = 0; index < items_.size(); ++index)
      items_[index].scanned = std::move(scanned->files[index]);
    scan_ = std::move(*scanned);
    build_macros_ =
        BuildMacros(project_.build_macros(join_path(options_.source, manifest_name), options_.output));
  }

  /// Sanitizes, and notes what the file needs of others.
  std::optional<SanitizedFile> study(Item& item, std::vector<Replacement> replacements) {
    const auto last_folders = [&] {
      Strings folders = project_.build_folders(item.path);
      extend(folders, scan_.folders);
      return folders;
    };
    const auto build_macros = [&]() -> auto& { return build_macros_; };
    const SanitizeOptions how{
        item.scanned.needs_headers,  last_folders,           build_macros, &scan_.sources,
        item.scanned.settled_macros, std::move(replacements)};
    auto flags = flags_of(item.path);
    auto bytes = flags ? read_file(item.path, flags->limits.file_size) : flags.error();
    auto result = bytes ? sanitize_file({item.path, std::move(*bytes)}, *flags, *executors_.borrow(), how)
                        : bytes.error();
    if (!result) {
      fail(result.error());
      item.state = State::done;
      return std::nullopt;
    }
    item.diagnostics = std::move(result->diagnostics);
    std::string characters;
    for (const char32_t c : result->names.characters) append_utf8(characters, c);
    const std::scoped_lock lock(mutex_);
    for (const auto& [path, replacement] : result->demands) demands_[path].push_back(replacement);
    names.add(characters);
    extend(names.ascii_names, result->names.ascii_names);
    return SanitizedFile{.text = std::move(result->text),
                         .non_ascii_includes = std::move(result->non_ascii_includes)};
  }

  void finish(Item& item) {
    std::vector<Replacement> replacements = item.header_names;
    if (const std::scoped_lock lock(mutex_); !demands_.empty())
      extend(replacements, demands_[real_path(item.path)]);
    if (item.state == State::clean && !item.studied && replacements.empty()) return copy(item);
    const auto sanitized =
        item.studied && replacements.empty() ? std::move(item.studied) : study(item, std::move(replacements));
    if (!sanitized || has_errors(item.diagnostics) || has_errors(item.scanned.diagnostics)) return;
    if (output_) {
      const auto flags = flags_of(item.path);
      put(item, sanitized->text, flags ? flags->charset_of(item.path) : "");
    } else if (const auto before = read_file(item.path); !before || *before != sanitized->text) {
      const std::scoped_lock lock(mutex_);
      report_.changed.push_back(item.path);
    }
  }

  const TreeOptions& options_;
  Project& project_;
  const std::vector<TreeEntry> entries_;
  OutputTree* output_;
  TreeReport& report_;
  std::vector<Item> items_;
  TreeScan scan_;
  BuildMacros build_macros_;
  ExecutorPool executors_{Executor::Mode::isolated};

  std::mutex mutex_;
  std::optional<std::pair<const Item*, Diagnostic>> file_macro_;
  std::unordered_map<std::string, std::vector<Replacement>> demands_;
};

/// A build tool may have made the folders of the outputs already.
bool holds_no_file(const std::string& folder) {
  return std::ranges::all_of(list_folder(folder), [&](const std::string& name) {
    const std::string path = join_path(folder, name);
    return name == ledger_name || is_unfinished_file(name) ||
           (is_folder(path) && real_path(path) == path && holds_no_file(path));
  });
}

Result<> check_output(const TreeOptions& options, const std::string& source, const std::string& output) {
  if (is_within(source, output))
    return Error{concat("'", options.output, "' is or holds the source; give -o a folder of its own")};
  if (is_within(output, source) && !is_sanitized_tree(output) && !holds_no_file(output))
    return Error{concat("'", options.output, "' is part of the source; give -o a new or empty folder")};
  return {};
}

}  // namespace

Result<TreeReport> sanitize_tree(const TreeOptions& options, Project& project) {
  const auto flags = project.settings_for(join_path(options.source, manifest_name));
  if (!flags) return flags.error();
  const std::string source = real_path(options.source);
  const std::string real_output = options.output.empty() ? "" : real_path(options.output);
  if (const auto usable = options.output.empty() ? Result<>() : check_output(options, source, real_output);
      !usable)
    return usable.error();
  TreeReport report;
  std::vector<TreeEntry> entries = list_tree(source, real_output, report.problems);
  if (options.output.empty()) {
    TreeSanitizer(options, project, std::move(entries), nullptr, report).run();
    std::ranges::sort(report.changed);
    return report;
  }

  OutputTree output(options.output, options.guard, options.only_check);
  if (const auto opened = output.open(); !opened) return opened.error();
  output.manifest.source = relative_path(source, real_output);
  output.manifest.style = flags->style;
  std::unordered_map<std::string, Kind> wanted;
  for (const TreeEntry& entry : entries) wanted.emplace(entry.path, entry.kind);
  // What has become another kind of thing must go first. The rest waits, since its links may be wanted again.
  const auto is_another_kind = [&](std::string path, Kind kind) {
    for (; !path.empty(); path = parent_path(path), kind = Kind::folder) {
      if (const auto found = wanted.find(path); found != wanted.end()) return found->second != kind;
    }
    return false;
  };
  output.remove_if(is_another_kind);
  const bool listed_all = report.problems.empty();
  if (const auto claimed = output.claim(entries, report.problems); !claimed) return claimed.error();

  TreeSanitizer sanitizer(options, project, std::move(entries), &output, report);
  const std::vector<TreeEntry> links = sanitizer.run();
  for (const TreeEntry& link : links) wanted.emplace(link.path, link.kind);
  if (!links.empty()) output.remove_if(is_another_kind);
  if (const auto claimed = links.empty() ? Result<>() : output.claim(links, report.problems); !claimed)
    return claimed.error();
  for (const TreeEntry& copy : links) {
    const auto bytes = copy.kind == Kind::file ? read_file(join_path(options.output, copy.target)) : Error{};
    if (const auto written = bytes ? output.write(copy, *bytes, {}) : Result<>(); !written)
      report.problems.push_back(written.error().message);
  }
  // An earlier output that stays because its file failed may still need its links.
  const bool all_done = !has_errors(report.diagnostics);
  output.remove_if([&](const std::string& path, Kind kind) {
    return listed_all && !wanted.contains(path) && (all_done || kind != Kind::link);
  });
  output.manifest.names = std::move(sanitizer.names);
  output.manifest.names.finish();
  if (const auto saved = output.close(); !saved) return saved.error();
  report.changed = std::move(output.changed);
  std::ranges::sort(report.changed);
  return report;
}

}  // namespace glyphcc
