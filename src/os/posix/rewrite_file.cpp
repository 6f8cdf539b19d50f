// Renaming a new file over the old is the only change that nothing can catch half done, so it comes first.
// It cannot keep a second hard link, or an owner or attribute that this user may not set.
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <map>
#include <tuple>

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Error.h>

#include "os/files.h"
#include "os/interrupts.h"
#include "os/paths.h"
#include "os/write_guard.h"
#include "os/writing.h"

namespace glyphcc {
namespace {

using Attributes = std::map<std::string, std::string>;

/// A file's extended attributes, which include its access list. Nothing if one cannot be read.
std::optional<Attributes> attributes_of(const std::string& path) {
  constexpr size_t largest = 1 << 16;  // Linux allows no more, for the list or for a value.
  std::string names(largest, '\0');
  std::string value(largest, '\0');
  const ssize_t size = listxattr(path.c_str(), names.data(), names.size());
  if (size < 0) return errno == ENOTSUP ? std::optional(Attributes()) : std::nullopt;
  names.resize(size);
  Attributes attributes;
  for (const std::string_view view : split(names, '\0')) {
    const std::string name(view);
    const ssize_t length = getxattr(path.c_str(), name.c_str(), value.data(), value.size());
    if (length < 0) return std::nullopt;
    attributes[name] = value.substr(0, length);
  }
  return attributes;
}

/// Whether `fresh` could be given the owner, attributes and permissions of `old`, whose status is `status`.
bool take_over(const std::string& fresh, const std::string& old, const struct stat& status) {
  const auto wanted = attributes_of(old);
  const auto inherited = attributes_of(fresh);
  if (!wanted || !inherited || chown(fresh.c_str(), status.st_uid, status.st_gid) != 0) return false;
  for (const auto& [name, value] : *inherited) {
    if (!wanted->contains(name)) removexattr(fresh.c_str(), name.c_str());
  }
  for (const auto& [name, value] : *wanted)
    setxattr(fresh.c_str(), name.c_str(), value.data(), value.size(), 0);
  return chmod(fresh.c_str(), status.st_mode & ALLPERMS) == 0 && attributes_of(fresh) == wanted;
}

/// Writes a file beside `path` that only its owner can read, as far as the disk. Gives its name.
Result<std::string> write_beside(const std::string& path, std::string_view bytes) {
  int file = -1;
  std::string name;
  if (const auto failure = create_unfinished_file(path, 0600, name, file))
    return cannot("write", path, failure);
  auto failure = write_all(file, bytes);
  if (!failure && fsync(file) != 0) failure = llvm::errnoAsErrorCode();
  close(file);
  if (!failure) return name;
  unlink(name.c_str());
  return cannot("write", path, failure);
}

Result<> check_unchanged(const std::string& path, std::string_view as_read) {
  const auto now = read_file(path);
  if (!now) return now.error();
  if (*now == as_read) return {};
  return changed_since_read(path);
}

std::error_code overwrite(int file, std::string_view bytes) {
  if (lseek(file, 0, SEEK_SET) != 0) return llvm::errnoAsErrorCode();
  if (const auto failure = write_all(file, bytes)) return failure;
  if (ftruncate(file, static_cast<off_t>(bytes.size())) != 0 || fsync(file) != 0)
    return llvm::errnoAsErrorCode();
  return {};
}

Result<> rewrite_in_place(const std::string& path, std::string_view as_read, std::string_view bytes) {
  const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (file < 0) return cannot("write", path, llvm::errnoAsErrorCode());
  const llvm::scope_exit close_file([&] { close(file); });

  const std::string backup = path + ".glyphcc-backup";
  if (is_file(backup) && !check_unchanged(backup, as_read)) {
    return Error{concat("'", backup, "' may be the only whole copy of '", path,
                        "', from a run that was killed; compare the two, and remove it")};
  }
  const auto copy = write_beside(path, as_read);
  if (!copy) return copy.error();
  if (std::rename(copy->c_str(), backup.c_str()) != 0) {
    const Error error = cannot("write", backup, llvm::errnoAsErrorCode());
    unlink(copy->c_str());
    return error;
  }
  Result<> result = check_unchanged(path, as_read);
  if (const auto failure = result ? overwrite(file, bytes) : std::error_code()) {
    result = cannot("write", path, failure);
    if (overwrite(file, as_read))
      return Error{concat(result.error().message, "; its text is safe in '", backup, "'")};
  }
  unlink(backup.c_str());
  return result;
}

}  // namespace

Error changed_since_read(const std::string& path) {
  return {concat("'", path, "' has changed since it was read, and is left as it is; run this again")};
}

Result<> rewrite_file(const std::string& path, std::string_view as_read, std::string_view bytes) {
  const std::string target = last_link_target(path);
  struct stat status{};
  if (stat(target.c_str(), &status) != 0) return cannot("read", path, llvm::errnoAsErrorCode());
  if (!S_ISREG(status.st_mode)) return Error{concat("'", path, "' is not a file, so it cannot be rewritten")};
  const Uninterrupted step;
  if (status.st_nlink == 1) {
    const auto fresh = write_beside(target, bytes);
    if (!fresh) return fresh.error();
    const llvm::scope_exit remove_fresh([&] { unlink(fresh->c_str()); });
    if (take_over(*fresh, target, status)) {
      if (auto same = check_unchanged(target, as_read); !same) return same;
      if (std::rename(fresh->c_str(), target.c_str()) == 0) return {};
    }
  }
  return rewrite_in_place(target, as_read, bytes);
}

}  // namespace glyphcc
