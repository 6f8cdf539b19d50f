// Parses `.glyphcc.yaml`.
#include <algorithm>

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

#include "options/project.h"
#include "options/words.h"
#include "text/decode.h"

namespace glyphcc {
namespace {

namespace yaml = llvm::yaml;

/// Whether a key or an item has no value.
bool is_null(yaml::Node* node) {
  const auto* scalar = llvm::dyn_cast<yaml::ScalarNode>(node);
  return scalar ? is_listed(scalar->getRawValue().rtrim(), "~ null Null NULL")
                : llvm::isa<yaml::NullNode>(node);
}

class Parser {
 public:
  Parser(std::string_view text, std::string_view name)
      : text_(text), stream_(llvm::MemoryBufferRef(text_, name), sources_) {
    sources_.setDiagHandler(
        [](const llvm::SMDiagnostic& diagnostic, void* self) {
          std::string& problem = static_cast<Parser*>(self)->problem_;
          if (!problem.empty()) return;
          problem = concat(diagnostic.getFilename().str(), ':', diagnostic.getLineNo(), ':',
                           diagnostic.getColumnNo() + 1, ": error: ", diagnostic.getMessage().str());
        },
        this);
  }

  Result<Settings> parse() && {
    yaml::Node* root = stream_.begin()->getRoot();
    if (root && !llvm::isa<yaml::NullNode>(root)) read_rule(root, Level::top);
    if (!problem_.empty()) return Error{problem_};
    return std::move(settings_);
  }

 private:
  enum class Level { top, entry };

  void fail(yaml::Node* node, const std::string& message) { stream_.printError(node, message); }

  std::string text(yaml::Node* node) {
    llvm::SmallString<64> storage;
    if (const auto* scalar = llvm::dyn_cast_or_null<yaml::ScalarNode>(node))
      return scalar->getValue(storage).str();
    if (const auto* block = llvm::dyn_cast_or_null<yaml::BlockScalarNode>(node))
      return block->getValue().str();
    fail(node, "expected one word or string here; put a pattern that starts with '*' in quotes");
    return {};
  }

  Strings list(yaml::Node* node) {
    auto* sequence = llvm::dyn_cast<yaml::SequenceNode>(node);
    if (!sequence) return is_null(node) ? Strings{} : Strings{text(node)};
    Strings items;
    for (auto item = sequence->begin(); problem_.empty() && item != sequence->end();) {
      if (!llvm::isa<yaml::NullNode>(*item)) items.push_back(text(&*item));
      if (problem_.empty()) ++item;
    }
    return items;
  }

  void add_words(yaml::Node* node, const Strings& words, Settings::Rule& rule) {
    // A response file is read only for a source that the rule is for, and may not be there yet.
    const auto names_file = [](const std::string& word) {
      return word.starts_with('@') || is_listed(word.substr(0, word.find('=')), "--options-file -optf");
    };
    const auto trial = overlaid({}, Strings(words.begin(), std::ranges::find_if(words, names_file)));
    if (!trial) return fail(node, trial.error().message);
    extend(rule.words, words);
  }

  void read_entry(yaml::KeyValueNode& entry, Level level, size_t index) {
    const bool top = level == Level::top;
    const std::string key = text(entry.getKey());
    yaml::Node* value = problem_.empty() ? entry.getValue() : nullptr;
    if (!value || !problem_.empty()) return;
    Settings::Rule& rule = settings_.rules[index];
    if (is_null(value) &&
        is_listed(key, top ? "version flags charset backend exclude files" : "flags charset backend"))
      return;
    if (key == "flags") {
      add_words(value, llvm::isa<yaml::SequenceNode>(value) ? list(value) : split_words(text(value)), rule);
    } else if (key == "backend") {
      add_words(value, {"--backend", text(value)}, rule);
    } else if (key == "charset") {
      rule.charset = text(value);
      if (const auto valid = validate_charset(rule.charset); !valid) fail(value, valid.error().message);
    } else if (!top && key == "match") {
      rule.patterns = list(value);
      has_match_ = true;
    } else if (top && key == "exclude") {
      extend(settings_.excluded, list(value));
    } else if (top && key == "version") {
      if (text(value) != "1")
        fail(value, "this glyphcc reads version 1 of the settings; use a newer glyphcc");
    } else if (top && key == "files") {
      auto* sequence = llvm::dyn_cast<yaml::SequenceNode>(value);
      if (!sequence) return fail(value, "expected a list of entries that each have 'match'");
      for (auto item = sequence->begin(); problem_.empty() && item != sequence->end();) {
        if (!is_null(&*item)) read_rule(&*item, Level::entry);
        if (problem_.empty()) ++item;
      }
    } else {
      fail(entry.getKey(), concat("unknown key '", key, "'; use ",
                                  top ? "version, flags, charset, backend, exclude or files"
                                      : "match, flags, charset or backend"));
    }
  }

  void read_rule(yaml::Node* node, Level level) {
    auto* mapping = llvm::dyn_cast<yaml::MappingNode>(node);
    if (!mapping) return fail(node, "expected 'key: value' lines here");
    const size_t index = settings_.rules.size();
    settings_.rules.emplace_back();
    has_match_ = false;
    for (auto entry = mapping->begin(); problem_.empty() && entry != mapping->end();) {
      read_entry(*entry, level, index);
      if (problem_.empty()) ++entry;
    }
    if (level == Level::top || !settings_.rules[index].patterns.empty()) return;
    if (!has_match_) fail(node, "this entry needs 'match', the pattern of its files");
    settings_.rules.pop_back();  // It matches no file.
  }

  std::string text_;
  llvm::SourceMgr sources_;
  yaml::Stream stream_;
  std::string problem_;
  Settings settings_;
  bool has_match_ = false;  ///< Whether the entry that is being read has that key.
};

}  // namespace

Result<Settings> parse_settings(std::string_view text, std::string_view name) {
  return Parser(text, name).parse();
}

}  // namespace glyphcc
