// The checks that need all the files of a tree.
#include "tools/sanitize/tree_scan.h"

#include <map>

#include "base/policy.h"
#include "explain/locator.h"
#include "options/sources.h"
#include "os/paths.h"
#include "tools/sanitize/header_needs.h"
#include "tools/sanitize/left_out.h"
#include "unit/macros/conditions.h"

namespace glyphcc {
namespace {

/// The same for two files whose headers are found and read alike.
std::string reading_key(const Flags& flags) {
  std::string key = concat(static_cast<int>(flags.style), '\n');
  for (const Argument& argument : flags.preprocessing.as_arguments().all)
    key += join(argument.words, "\t") + '\n';
  for (const CharsetRule& rule : flags.charsets)
    key += concat(rule.folder, '\t', rule.pattern, '\t', rule.charset, '\n');
  return key;
}

void add_warnings(IncludeGraph& graph, const std::vector<TreeFile>& files,
                  std::vector<ScannedFile>& results) {
  std::vector<std::vector<Finding>> findings = find_unmangled_headers(graph, files);
  std::optional<Locator> locator;
  for (size_t index = 0; index < findings.size(); ++index) {
    const IncludeGraph::Node& node = graph.nodes[index];
    if (findings[index].empty() || !node.copy_of) continue;
    if (!locator) locator.emplace(graph.unit);
    File& file = graph.unit.files[node.file];
    file.lexed.findings = std::move(findings[index]);
    file.parent.reset();  // Which file came to include it first is an accident.
    extend(results[*node.copy_of].diagnostics, locator->findings(node.file));
  }
}

/// A definition reaches only the files that some unit reads together with its own.
void share_settled_macros(const IncludeGraph& graph, const std::vector<TreeFile>& files,
                          std::vector<ScannedFile>& results) {
  const std::set<std::string_view> tested = tested_macros(graph.outlines);
  std::map<std::string, IncludeGraph::Marks> definers;
  for (size_t index = 0; index < graph.nodes.size() && !tested.empty(); ++index) {
    const IncludeGraph::Node& node = graph.nodes[index];
    if (!node.copy_of || !files[*node.copy_of].is_sanitized) continue;
    std::set<std::string, std::less<>> names;
    add_settled_macros(graph.outlines[node.file], names);
    for (const std::string& name : names) {
      if (tested.contains(name)) definers.try_emplace(name, graph.nodes.size()).first->second[index] = true;
    }
  }
  for (const auto& [name, marks] : definers) {
    const IncludeGraph::Marks reached = graph.with_included(graph.with_includers(marks));
    for (size_t index = 0; index < reached.size(); ++index) {
      if (const auto file = graph.nodes[index].copy_of; file && reached[index])
        results[*file].settled_macros.insert(name);
    }
  }
}

}  // namespace

Result<TreeScan> scan_tree(const std::vector<TreeFile>& files, Project& project,
                           const std::function<Result<Flags>(const std::string&)>& flags_of) {
  TreeScan scan{std::vector<ScannedFile>(files.size())};
  std::vector<ScannedFile>& results = scan.files;
  Strings last_folders;
  std::map<std::string, std::pair<Flags, std::vector<size_t>>> groups;
  for (size_t index = 0; index < files.size(); ++index) {
    // An excluded source may include a sanitized header.
    if (!files[index].is_sanitized && source_kind(files[index].path) == SourceKind::none) continue;
    const auto flags = flags_of(files[index].path);
    if (!flags) return flags.error();
    if (files[index].is_sanitized) scan.sources.insert(real_path(files[index].path));
    for (std::string& folder : project.build_folders(files[index].path)) {
      if (std::ranges::count(last_folders, folder) == 0) last_folders.push_back(std::move(folder));
    }
    groups.try_emplace(reading_key(*flags), *flags, std::vector<size_t>())
        .first->second.second.push_back(index);
  }
  for (const auto& [key, group] : groups) {
    const auto& [flags, roots] = group;
    auto graph = read_includes(files, roots, flags, last_folders);
    if (!graph) return graph.error();
    extend(scan.folders, graph->folders);
    share_settled_macros(*graph, files, results);
    const IncludeGraph::Marks needed = roots_that_need_headers(*graph, files);
    for (size_t at = 0; at < roots.size(); ++at) {
      if (const auto node = graph->roots[at]) results[roots[at]].needs_headers = needed[*node];
    }
    // To a compiler, a universal character name is the character itself.
    if (flags.style == Style::mangled) add_warnings(*graph, files, results);
  }
  for (size_t index = 0; index < files.size(); ++index) {
    if (results[index].diagnostics.empty()) continue;
    if (const auto flags = flags_of(files[index].path))
      apply_warning_flags(flags->warnings, results[index].diagnostics);
  }
  sort_unique(scan.folders);
  return scan;
}

}  // namespace glyphcc
