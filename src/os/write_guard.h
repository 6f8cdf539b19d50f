// What stands between a command and every path that the user has named for it to write.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <glyphcc/result.h>

#include "base/strings.h"

namespace glyphcc {

struct Output {
  std::string path;
  std::string bytes;
};

/// Keeps the outputs of one run from replacing its inputs, or one another.
///
/// It compares files and not their names, so it sees through links, hard links, and a standard stream
/// that the shell has opened on a file. Devices and pipes may be named any number of times.
class WriteGuard {
 public:
  /// Notes a file that the run has read; `-` is standard input. Call it before any `claim`.
  void protect(const std::string& input);
  void protect(const Strings& inputs);

  /// Notes a folder from which a compiler reads files that glyphcc does not see. New files may go there.
  void protect_folder(const std::string& folder);

  /// Refuses a path that is an input. Several threads may call it.
  [[nodiscard]] Result<> check(const std::string& output) const;

  /// Reserves a path for one output, which may be written later or by another program.
  Result<> claim(const std::string& output);

  /// Claims all of them, and only then writes each, in order.
  Result<> write(const std::vector<Output>& outputs);

  /// The same for files that glyphcc names, below a `folder` that the user names and that is made if need be.
  /// It replaces only what the folder's ledger proves that glyphcc wrote.
  Result<> write_below(const std::string& folder, const std::vector<Output>& outputs);

 private:
  std::unordered_map<std::string, std::string> inputs_, outputs_;  ///< Each file's name, by its identity.
  Strings folders_;
};

/// Changes a user's own file from `as_read` to `bytes`. It is refused if the file holds anything else by now.
///
/// The owner, permissions, extended attributes and hard links stay. Where a new file cannot take all that
/// over, the old one is written in place, and until that is done `PATH.glyphcc-backup` holds `as_read`.
Result<> rewrite_file(const std::string& path, std::string_view as_read, std::string_view bytes);

/// What `rewrite_file` then says.
Error changed_since_read(const std::string& path);

}  // namespace glyphcc
