// Reads and writes the record of what a sanitized tree was made from.
#include "tools/sanitize/manifest.h"

#include <algorithm>

#include <llvm/Support/JSON.h>

#include "os/files.h"
#include "os/paths.h"
#include "os/platform.h"
#include "os/uris.h"
#include "text/decode.h"
#include "text/json.h"
#include "text/unicode.h"

namespace glyphcc {
namespace {

namespace json = llvm::json;

constexpr int64_t version = 1;
constexpr std::string_view format = "glyphcc-tree";
constexpr std::string_view kinds[] = {"file", "folder", "link"};

bool stays_inside(std::string_view path) {
  const bool has_other_marks = is_windows && path.find_first_of(":\\") != std::string::npos;
  return !path.empty() && !has_other_marks &&
         std::ranges::none_of(split(path, '/'), [](std::string_view part) {
           return part.empty() || part == "." || part == "..";
         });
}

}  // namespace

bool is_sanitized_tree(const std::string& folder) { return is_file(join_path(folder, manifest_name)); }

Result<Manifest> read_manifest(const std::string& tree) {
  const std::string path = join_path(tree, manifest_name);
  if (!is_sanitized_tree(tree))
    return Error{concat("'", tree, "' is not a sanitized tree; make one with 'glyphcc sanitize SOURCE -o ",
                        tree, "'")};
  const auto text = read_text(path, {});
  if (!text) return text.error();
  const Error damaged{concat("'", path, "' is damaged; remove the folder and sanitize again")};
  auto root = read_json(*text);
  const json::Object* object = root ? root->getAsObject() : nullptr;
  if (!object || object->getString("format") != llvm::StringRef(format)) return damaged;
  if (object->getInteger("version") != version)
    return Error{concat("'", path, "' was written by a newer glyphcc; use that one")};
  const auto text_of = [](const json::Object& owner, const char* key) {
    return owner.getString(key).value_or("").str();
  };

  Manifest manifest{from_uri(text_of(*object, "source")),
                    text_of(*object, "style") == "ucn" ? Style::ucn : Style::mangled};
  const json::Array* entries = object->getArray("entries");
  const json::Array* ascii_names = object->getArray("ascii_names");
  if (!entries || !ascii_names) return damaged;
  manifest.names.add(text_of(*object, "characters"));
  for (const json::Value& name : *ascii_names) manifest.names.add(name.getAsString().value_or(""));
  manifest.names.finish();
  for (const json::Value& value : *entries) {
    const json::Object* entry = value.getAsObject();
    if (!entry) return damaged;
    const std::string name = from_uri(text_of(*entry, "path"));
    const auto* kind = std::ranges::find(kinds, text_of(*entry, "kind"));
    if (!stays_inside(name) || kind == std::end(kinds)) return damaged;
    manifest.entries[name] = {static_cast<Manifest::Entry::Kind>(kind - kinds), text_of(*entry, "digest"),
                              text_of(*entry, "charset")};
  }
  return manifest;
}

Result<> write_manifest(const std::string& tree, const Manifest& manifest) {
  std::string characters;
  for (const char32_t c : manifest.names.characters) append_utf8(characters, c);
  std::string text;
  llvm::raw_string_ostream stream(text);
  json::OStream out(stream, 1);
  out.object([&] {
    out.attribute("format", llvm::StringRef(format));
    out.attribute("version", version);
    out.attribute("source", to_uri(manifest.source));
    out.attribute("style", manifest.style == Style::ucn ? "ucn" : "mangled");
    out.attribute("characters", characters);
    out.attribute("ascii_names", json::Array(manifest.names.ascii_names));
    out.attributeArray("entries", [&] {
      for (const auto& named : manifest.entries) {
        out.object([&] {
          const Manifest::Entry& entry = named.second;
          out.attribute("path", to_uri(named.first));
          out.attribute("kind", llvm::StringRef(kinds[static_cast<size_t>(entry.kind)]));
          if (!entry.digest.empty()) out.attribute("digest", entry.digest);
          if (!entry.charset.empty()) out.attribute("charset", entry.charset);
        });
      }
    });
  });
  text += '\n';
  const std::string path = join_path(tree, manifest_name);
  if (const auto before = read_file(path); before && *before == text) return {};
  return write_file(path, text);
}

}  // namespace glyphcc
