// The table of the editor's buffers.
#include "tools/lsp/open_documents.h"

namespace glyphcc::lsp {

void OpenDocuments::put(const std::string& real_path, DocumentPtr document) {
  const std::scoped_lock lock(mutex_);
  DocumentPtr& slot = documents_[real_path][document->uri];
  slot = std::move(document);
}

void OpenDocuments::remove(const std::string& real_path, const std::string& uri) {
  const std::scoped_lock lock(mutex_);
  documents_[real_path].erase(uri);
  if (documents_[real_path].empty()) documents_.erase(real_path);
}

DocumentPtr OpenDocuments::find(const std::string& real_path, std::string_view preferred) const {
  const std::scoped_lock lock(mutex_);
  const auto found = documents_.find(real_path);
  if (found == documents_.end()) return nullptr;
  for (const auto& [uri, document] : found->second) {
    if (document->path == preferred) return document;
  }
  return found->second.begin()->second;
}

size_t OpenDocuments::count() const {
  const std::scoped_lock lock(mutex_);
  return documents_.size();
}

Strings OpenDocuments::paths() const {
  const std::scoped_lock lock(mutex_);
  Strings paths;
  for (const auto& [real_path, by_uri] : documents_) paths.push_back(by_uri.begin()->second->path);
  return paths;
}

}  // namespace glyphcc::lsp
