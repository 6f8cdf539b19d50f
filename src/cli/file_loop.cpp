// Works on several files at once. Their reports come in the order of the files, unless a terminal shows
// progress; then each comes as soon as it is ready.
#include "cli/file_loop.h"

#include <mutex>
#include <set>

#include <llvm/Support/Process.h>

#include "cli/command.h"
#include "os/paths.h"
#include "os/threads.h"
#include "text/unicode.h"

namespace glyphcc::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1B[K";

/// The terminal cuts a name that is too long, with wrapping off. A line that had wrapped could not be erased.
void show(size_t number, size_t total, const std::string& path) {
  print_error(concat(erase_line, "\x1B[?7l[", number, '/', total, "] ",
                     replace_all(printable(file_name(path)), "\n", " "), "\x1B[?7h"));
}

}  // namespace

bool shows_progress() {
  return llvm::sys::Process::StandardErrIsDisplayed() && environment("TERM") != "dumb";
}

void for_each_file(const Strings& paths, const FileLoop& loop) {
  const bool is_live = paths.size() > 1 && shows_progress();
  std::mutex mutex;
  std::vector<bool> done(paths.size());
  std::set<size_t> running;
  size_t reported = 0;
  parallel_for(paths.size(), loop.threads, [&](size_t index) {
    std::unique_lock lock(mutex);
    running.insert(index);
    if (is_live) show(reported + running.size(), paths.size(), paths[index]);
    lock.unlock();
    loop.work(index);
    lock.lock();
    running.erase(index);
    done[index] = true;
    if (!is_live) {
      for (; reported < paths.size() && done[reported]; ++reported) loop.report(reported);
      return;
    }
    print_error(erase_line);
    loop.report(index);
    ++reported;
    if (!running.empty()) show(reported + running.size(), paths.size(), paths[*running.begin()]);
  });
}

std::string CompilerCounts::summary() const {
  Strings parts;
  for (const auto& [compiler, count] : files) parts.push_back(concat(count, " by ", compiler));
  return parts.empty() ? "" : concat(" (", join(parts, ", "), ')');
}

}  // namespace glyphcc::cli
