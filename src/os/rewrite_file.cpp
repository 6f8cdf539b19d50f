// Renaming a new file over the old is the only change that nothing can catch half done, so it comes first.
// It cannot keep a second hard link, or an owner or attribute that this user may not set. On Windows
// it would part an editor from the file that it has open.
#include <tuple>

#include <llvm/Support/FileSystem.h>

#include "base/scope_exit.h"
#include "os/files.h"
#include "os/interrupts.h"
#include "os/paths.h"
#include "os/platform.h"
#include "os/write_guard.h"
#include "os/writing.h"

namespace glyphcc {
namespace {

namespace fs = llvm::sys::fs;

/// Writes a file beside `path` that only its owner can read, as far as the disk. Gives its name.
Result<std::string> write_beside(const std::string& path, std::string_view bytes) {
  int file = -1;
  std::string name;
  if (const auto failure = create_unfinished_file(path, 0600, name, file))
    return cannot("write", path, failure);
  auto failure = write_all(file, bytes);
  if (!failure) failure = sync_file(file);
  std::ignore = close_file(file);
  if (!failure) return name;
  std::ignore = fs::remove(name);
  return cannot("write", path, failure);
}

Result<> check_unchanged(const std::string& path, std::string_view as_read) {
  const auto now = read_file(path);
  if (!now) return now.error();
  if (*now == as_read) return {};
  return changed_since_read(path);
}

std::error_code overwrite(const std::string& path, std::string_view bytes) {
  int file = -1;
  if (const auto failure = fs::openFileForWrite(path, file, fs::CD_OpenExisting)) return failure;
  auto failure = write_all(file, bytes);
  if (!failure) failure = fs::resize_file(file, bytes.size());
  if (!failure) failure = sync_file(file);
  std::ignore = close_file(file);
  return failure;
}

Result<> rewrite_in_place(const std::string& path, std::string_view as_read, std::string_view bytes) {
  int file = -1;  // While it is open, no program on Windows can bar others from writing.
  if (const auto failure = fs::openFileForWrite(path, file, fs::CD_OpenExisting))
    return cannot("write", path, failure);
  const ScopeExit close([&] { std::ignore = close_file(file); });

  const std::string backup = path + ".glyphcc-backup";
  if (is_file(backup) && !check_unchanged(backup, as_read)) {
    return Error{concat("'", backup, "' may be the only whole copy of '", path,
                        "', from a run that was killed; compare the two, and remove it")};
  }
  const auto copy = write_beside(path, as_read);
  if (!copy) return copy.error();
  if (const auto failure = fs::rename(*copy, backup)) {
    std::ignore = fs::remove(*copy);
    return cannot("write", backup, failure);
  }
  Result<> result = check_unchanged(path, as_read);
  if (const auto failure = result ? overwrite(path, bytes) : std::error_code()) {
    result = cannot("write", path, failure);
    if (overwrite(path, as_read))
      return Error{concat(result.error().message, "; its text is safe in '", backup, "'")};
  }
  std::ignore = fs::remove(backup);
  return result;
}

}  // namespace

Error changed_since_read(const std::string& path) {
  return {concat("'", path, "' has changed since it was read, and is left as it is; run this again")};
}

Result<> rewrite_file(const std::string& path, std::string_view as_read, std::string_view bytes) {
  const std::string target = last_link_target(path);
  fs::file_status status;
  if (const auto failure = fs::status(target, status)) return cannot("read", path, failure);
  if (!fs::is_regular_file(status))
    return Error{concat("'", path, "' is not a file, so it cannot be rewritten")};
  if ((status.permissions() & fs::all_write) == 0)  // A rename would get past that.
    return cannot("write", path, std::make_error_code(std::errc::permission_denied));
  const Uninterrupted step;
  if (!is_windows && status.getLinkCount() == 1) {
    const auto fresh = write_beside(target, bytes);
    if (!fresh) return fresh.error();
    const ScopeExit remove_fresh([&] { std::ignore = fs::remove(*fresh); });
    if (take_over(*fresh, target)) {
      if (auto same = check_unchanged(target, as_read); !same) return same;
      if (!fs::rename(*fresh, target)) return {};
    }
  }
  return rewrite_in_place(target, as_read, bytes);
}

}  // namespace glyphcc
