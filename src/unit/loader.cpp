// Reads a main file, and each header that any of its branches includes.
#include "unit/loader.h"

#include <algorithm>
#include <cassert>

#include <llvm/Support/FileSystem.h>

#include "base/policy.h"
#include "os/files.h"
#include "os/paths.h"
#include "source/code_pages.h"
#include "source/kernels.h"
#include "text/decode.h"
#include "unit/header_macros.h"
#include "unit/name_checks.h"
#include "unit/overrides.h"

namespace glyphcc {
namespace {

namespace fs = llvm::sys::fs;

/// The same for every path to one file or folder; empty if there is none of that kind.
std::string identity(const std::string& path, fs::file_type kind) {
  fs::file_status status;
  if (fs::status(path.empty() ? "." : path, status) || status.type() != kind) return {};
  return concat(status.getUniqueID().getDevice(), ':', status.getUniqueID().getFile());
}

/// Whether what the file includes depends on the folder in which it was found.
bool depends_on_route(const File& file) {
  return !file.lexed.traits.pragma_once && std::ranges::any_of(file.lexed.includes, &Include::is_next);
}

/// These are libraries wherever they lie, although builds give their folders with `-I`.
bool is_of_cudas_libraries(std::string_view name) {
  return name.starts_with("cuda/std/") ||
         (contains(name, "/") && is_listed(name.substr(0, name.find('/')), "cub thrust cute cutlass"));
}

}  // namespace

Loader::Loader(UnitRequest request, Mapping mapping)
    : request_(std::move(request)),
      dialect_{request_.flags.style,
               request_.environment.trigraphs,
               request_.flags.limits,
               mapping,
               {request_.flags.exec_charset}},
      search_(request_) {}

Result<FileIndex> Loader::add(File file, std::string bytes, std::string_view charset) {
  if (bytes.size() > request_.flags.limits.file_size) {
    return Error{concat("'", file.name, "' is larger than ", request_.flags.limits.file_size,
                        " bytes; raise the limit with --max-file-size"),
                 Status::source_error};
  }
  const bool keeps_bytes = (!charset.empty() && !is_utf8_charset(charset)) ||
                           severity_under(request_.flags.warnings, Check::code_page);
  const std::string kept = keeps_bytes ? bytes : "";
  auto text = decode(std::move(bytes), charset);
  if (!text) return text.error();
  file.text = std::move(*text);
  Dialect dialect = dialect_;
  dialect.exec_charset.is_compilers =
      file.role == File::Role::main && request_.environment.may_be_for_host && !has_device_code(file.text);
  file.lexed = normalize(file.text, dialect);
  if (keeps_bytes) check_charset(file, kept, charset);
  files.push_back(std::move(file));
  origins_.emplace_back();
  return files.end_index() - 1;
}

void Loader::check_charset(File& file, std::string_view bytes, std::string_view charset) const {
  const Flags& flags = request_.flags;
  std::vector<Finding>& findings = file.lexed.findings;
  if (charset.empty() || is_utf8_charset(charset))
    return extend(findings, find_code_page_losses(bytes, file.text));
  if (flags.names_charset_of(file.name) || flags.charset_of(file.name) != charset) return;
  auto ambiguity = find_ambiguity(bytes, file.text, charset);
  if (!ambiguity) return;
  // The wrong reading is the likely cause of all else.
  if (severity_under(flags.warnings, Check::ambiguous_charset) == Severity::error) findings.clear();
  findings.insert(findings.begin(), std::move(*ambiguity));
}

Result<> Loader::load(Headers headers) {
  Source& main = request_.main;
  const std::string file_identity = identity(main.name, fs::file_type::regular_file);
  const std::string charset = main.charset.empty() ? request_.flags.charset_of(main.name) : main.charset;
  const auto index = add({.role = File::Role::main, .name = main.name, .on_disk = !file_identity.empty()},
                         std::move(main.bytes), charset);
  if (!index) return index.error();
  assert(*index == main_file);
  if (!depends_on_route(files.front()))
    by_identity_[file_identity.empty() ? real_path(main.name) : file_identity] = main_file;
  const Normalized& lexed = files.front().lexed;
  if (headers == Headers::for_unicode && !lexed.has_unicode()) return {};
  add_options();
  resolve_pending();
  load_overrides(*this);
  find_endless_includes();
  unit.has_headers = true;
  return {};
}

void Loader::add_options() {
  const auto add_line = [&](File::Role role, std::string line) {
    File& file = files.emplace_back(File{.role = role, .name = "<command line>", .text = std::move(line)});
    file.lexed = normalize(file.text, dialect_);
    origins_.emplace_back();
  };
  const Flags& flags = request_.flags;
  for (const Macro& macro : flags.preprocessing.macros) add_line(File::Role::macro, macro.directive());
  for (const ForcedInclude& forced : flags.preprocessing.forced_includes)
    add_line(File::Role::forced_include, concat("#include \"", forced.name, '"'));
  for (const std::string& name : flags.name_expressions) add_line(File::Role::name_expression, name);
}

Result<FileIndex> Loader::find_or_add(const HeaderSearch::Found& found) {
  const std::string& path = found.path;
  const std::string resume = found.resume ? concat('+', *found.resume) : "+";
  const std::string route = concat(found.given ? "given " : "disk ", path, resume);
  if (const auto known = by_route_.find(route); known != by_route_.end()) return known->second;

  std::string file_key = found.given ? "given " + path : identity(path, fs::file_type::regular_file);
  if (file_key.empty()) file_key = real_path(path);
  // A file that is linked into two folders has two sets of neighbours, unless it is read only once.
  const std::string placed_key =
      concat(file_key, '/', found.given ? "" : identity(parent_path(path), fs::file_type::directory_file));
  for (const std::string& key : {file_key, placed_key, placed_key + resume}) {
    if (const auto same = by_identity_.find(key); same != by_identity_.end())
      return by_route_[route] = same->second;
  }

  const Source* in_memory = found.given ? found.given : search_.buffer(path);
  auto bytes =
      in_memory ? in_memory->bytes : read_file(path == "-" ? "./-" : path, request_.flags.limits.file_size);
  if (!bytes) return bytes.error();
  auto index = add({.name = path, .on_disk = !found.given}, std::move(*bytes),
                   in_memory ? in_memory->charset : request_.flags.charset_of(path));
  if (!index) return index;
  origins_[*index].resume = found.resume;
  const File& file = files[*index];
  by_identity_[file.lexed.traits.pragma_once ? file_key
               : depends_on_route(file)      ? placed_key + resume
                                             : placed_key] = *index;
  return by_route_[route] = *index;
}

void Loader::resolve_one(FileIndex includer, Include& include) {
  const auto report = [&](Check check, std::string message) {
    files[includer].lexed.findings.push_back({check, include.range, std::move(message), include.reach});
    include.is_refused = true;
  };
  const uint32_t depth = origins_[includer].depth + 1;
  if (depth > request_.flags.limits.include_depth) {
    return report(Check::include_depth, concat("includes are nested more than ", depth - 1,
                                               " deep; raise the limit with --max-include-depth"));
  }
  const size_t known = files.size();
  using Kind = HeaderSearch::Found::Kind;
  const HeaderSearch::Found found = search_.find(files[includer].name, origins_[includer].resume, include);
  if (found.kind != Kind::users || (is_skipped && is_skipped(found.path))) {
    include.target = found.kind == Kind::nothing ? Include::missing : Include::external;
    if (found.kind == Kind::toolkits && include.is_next()) include.toolkit_path = absolute_path(found.path);
    unit.uses_external |= found.kind != Kind::nothing;
    return;
  }
  const auto index = find_or_add(found);
  if (!index) return report(Check::unreadable_header, index.error().message);
  include.target = {*index};
  if (*index == main_file) return;
  File& header = files[*index];
  if (files.size() > known) {
    assert(*index + 1 == origins_.end_index());  // The new header is the last file.
    origins_.back().depth = depth;
    // As for GCC, what a system header includes is one too.
    origins_.back().is_system = origins_[includer].is_system || search_.is_in_system_folder(found) ||
                                is_of_cudas_libraries(include.name);
    header.is_library = origins_.back().is_system || (header.on_disk && request_.flags.excludes(header.name));
    header.reach = include.is_test() ? Reach::maybe : std::max(files[includer].reach, include.reach);
  }
  if (include.is_test()) return;
  header.parent_is_certain = !header.parent;
  if (!header.parent) header.parent = Position{includer, include.range.begin};
}

// Breadth first, so that a header's depth is the least that it can have, whatever branches are taken.
void Loader::resolve_pending() {
  for (; files.has(resolved_); ++resolved_) {
    for (Include& include : files[resolved_].lexed.includes) {
      if (include.reach != Reach::never && !include.name.empty()) resolve_one(resolved_, include);
    }
  }
}

void Loader::resolve(FileIndex includer, Include& include) {
  resolve_one(includer, include);
  resolve_pending();
}

std::optional<FileIndex> Loader::include(std::string name) {
  Include include{.name = std::move(name)};
  resolve(main_file, include);
  return include.target.file;
}

std::optional<FileIndex> Loader::open(const HeaderSearch::Found& found) {
  if (found.kind != HeaderSearch::Found::Kind::users) return std::nullopt;
  const size_t known = files.size();
  const auto index = find_or_add(found);
  if (!index) return std::nullopt;
  if (files.size() > known) files[*index].reach = Reach::maybe;
  resolve_pending();
  return *index;
}

// A cycle of includes that no condition and no `#pragma once` can end.
void Loader::find_endless_includes() {
  enum class State : uint8_t { unseen, open, done };
  PerFile<State> states(files.size());
  for (const FileIndex root : files.indices()) {
    std::vector<std::pair<FileIndex, size_t>> stack;
    if (states[root] == State::unseen) stack.emplace_back(root, 0);
    while (!stack.empty()) {
      const FileIndex index = stack.back().first;
      Normalized& lexed = files[index].lexed;
      const size_t next = stack.back().second++;
      states[index] = State::open;
      if (next == lexed.includes.size() || lexed.traits.pragma_once) {
        states[index] = State::done;
        stack.pop_back();
        continue;
      }
      const Include& include = lexed.includes[next];
      if (!include.target.file || include.is_test() || include.reach != Reach::always) continue;
      if (states[*include.target.file] == State::unseen) stack.emplace_back(*include.target.file, 0);
      if (states[*include.target.file] != State::open) continue;
      lexed.findings.push_back(
          {Check::include_depth, include.range,
           concat("'", files[*include.target.file].name, "' includes itself without end, past any ",
                  "--max-include-depth; add '#pragma once' or an include guard")});
    }
  }
}

Unit Loader::finish() && {
  if (unit.has_headers) unit.header_macros = find_header_macros(files, request_.environment);
  unit.files.assign(std::move_iterator(files.begin()), std::move_iterator(files.end()));
  for (const File& file : unit.files) {
    for (const Name& name : file.lexed.names) unit.names.add(name.spelling);
  }
  unit.names.finish();
  check_names(unit, request_.flags.style);
  return std::move(unit);
}

}  // namespace glyphcc
