// An append-only record of the files that glyphcc has written, which tells them from the user's.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_set>

#include <glyphcc/result.h>

namespace glyphcc {

/// A file that proves which others in a folder glyphcc wrote: a line for each, with its digest and its name.
///
/// A line is added before its file is written, so a run that is killed leaves nothing that lacks a proof.
class Ledger {
 public:
  enum class Access { read, write };

  /// To write, it makes the file, and waits until no other run has it open to write.
  static Result<Ledger> open(const std::string& path, Access access);

  /// Whether the ledger had this line when it was opened.
  [[nodiscard]] bool proves(std::string_view name, std::string_view digest) const;

  [[nodiscard]] bool was_empty() const { return lines_.size() <= 1; }

  /// Several threads may call it.
  Result<> add(std::string_view name, std::string_view digest) const;

  /// Removes the file, once its proofs are kept elsewhere.
  void remove() const;

 private:
  std::string path_;
  std::shared_ptr<const int> file_;
  std::unordered_set<std::string> lines_;
};

}  // namespace glyphcc
