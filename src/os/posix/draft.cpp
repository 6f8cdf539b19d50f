// A draft is held by `flock` on its folder.
#include "os/draft.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include <llvm/Support/Process.h>

#include "os/interrupts.h"
#include "os/paths.h"
#include "os/scratch.h"

namespace glyphcc {

std::unique_ptr<Draft> Draft::claim(const std::string& folder) {
  const Uninterrupted step;
  mkdir(folder.c_str(), S_IRWXU);
  const int lock = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (lock < 0) return nullptr;
  struct stat status{};
  const bool is_held = flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  if (!is_held && fstat(lock, &status) == 0 && status.st_nlink > 0)
    return std::make_unique<Draft>(folder, lock);
  close(lock);
  return nullptr;
}

Draft::Draft(std::string folder, int lock)
    : folder_(std::move(folder)),
      path_(concat(folder_, '/', getpid(), '-', llvm::sys::Process::GetRandomNumber())),
      lock_(lock) {
  remove_on_interrupt(folder_, true);
  for (const std::string& name : list_folder(folder_)) unlink(join_path(folder_, name).c_str());
}

Draft::~Draft() {
  const Uninterrupted step;
  remove_scratch(folder_);
  remove_on_interrupt(folder_, false);
  close(lock_);
}

}  // namespace glyphcc
