// Keeps an output from overwriting an input or another output. Files are compared by device and inode, so a
// link or another spelling of a path makes no difference.
#include "os/write_guard.h"

#include <algorithm>

#include <llvm/Support/FileSystem.h>

#include "base/hash.h"
#include "os/files.h"
#include "os/ledger.h"
#include "os/paths.h"
#include "os/writing.h"

namespace glyphcc {
namespace {

namespace fs = llvm::sys::fs;

/// The same for every way to name one file, even one that is yet to be made. Empty for what is no file.
std::string identity(const std::string& path, std::optional<int> stream) {
  fs::file_status status;
  if (stream ? fs::status(*stream, status) : fs::status(path, status))
    return stream ? "" : real_path(last_link_target(path));
  if (!fs::is_regular_file(status)) return {};
  return concat(status.getUniqueID().getDevice(), ':', status.getUniqueID().getFile());
}

std::string shown(const std::string& output) {
  return output == "-" ? "standard output" : concat("'", output, "'");
}

}  // namespace

void WriteGuard::protect(const std::string& input) {
  const bool is_stream = input == "-";
  if (!is_stream && !is_file(input)) return;
  const std::string file = identity(input, is_stream ? std::optional(0) : std::nullopt);
  if (!file.empty()) inputs_.emplace(file, is_stream ? "<stdin>" : input);
}

void WriteGuard::protect(const Strings& inputs) {
  for (const std::string& input : inputs) protect(input);
}

void WriteGuard::protect_folder(const std::string& folder) { folders_.push_back(real_path(folder)); }

Result<> WriteGuard::check(const std::string& output) const {
  const auto stream = output_stream(output);
  if (const auto input = inputs_.find(identity(output, stream)); input != inputs_.end()) {
    return Error{concat(shown(output), " would write over ",
                        input->second == output ? "" : concat("'", input->second, "', "),
                        "one of the sources or other inputs; choose another output")};
  }
  if (!folders_.empty() && !stream && is_file(output) && is_within_any(real_path(output), folders_))
    return Error{concat(shown(output), " would write over a file of the compiler's; choose another output")};
  return {};
}

Result<> WriteGuard::claim(const std::string& output) {
  if (auto allowed = check(output); !allowed) return allowed;
  const auto stream = output_stream(output);
  const std::string file = identity(output, stream);
  if (file.empty()) return {};
  // An earlier output has been made since it was claimed, and was then known only by its path.
  const auto made = stream ? outputs_.end() : outputs_.find(real_path(output));
  const auto [other, is_new] =
      made != outputs_.end() ? std::pair(made, false) : outputs_.emplace(file, output);
  // On a stream, one output follows the other.
  if (is_new || (stream && output_stream(other->second))) return {};
  return Error{concat("two outputs would be the same file, ", shown(output),
                      other->second == output ? "" : " and " + shown(other->second),
                      "; give each a name of its own")};
}

Result<> WriteGuard::write(const std::vector<Output>& outputs) {
  for (const Output& output : outputs) {
    if (auto claimed = claim(output.path); !claimed) return claimed;
    if (const std::string folder = parent_path(output.path); !folder.empty() && !is_folder(folder))
      return cannot("write", output.path, std::make_error_code(std::errc::no_such_file_or_directory));
  }
  for (const Output& output : outputs) {
    if (auto written = write_file(output.path, output.bytes); !written) return written;
  }
  return {};
}

Result<> WriteGuard::write_below(const std::string& folder, const std::vector<Output>& outputs) {
  const std::string ledger_path = join_path(folder, ".glyphcc-written");
  if (auto claimed = claim(ledger_path); !claimed) return claimed;
  for (const Output& output : outputs) {
    if (auto claimed = claim(join_path(folder, output.path)); !claimed) return claimed;
  }
  if (auto made = create_folders(folder); !made) return made;
  const auto ledger = Ledger::open(ledger_path, Ledger::Access::write);
  if (!ledger) return ledger.error();

  std::vector<const Output*> changed;
  for (const Output& output : outputs) {
    const std::string path = join_path(folder, output.path);
    fs::file_status status;
    const bool present = !fs::status(path, status, /*Follow=*/false);
    const auto before = present && fs::is_regular_file(status) ? read_file(path) : Error{};
    if (before && *before == output.bytes) continue;
    if (present && !(before && ledger->proves(output.path, digest(*before)))) {
      if (ledger->was_empty()) ledger->remove();
      return Error{concat("nothing shows that glyphcc wrote '", path,
                          "' as it is now, so it is left alone; move it away, or choose another folder")};
    }
    changed.push_back(&output);
  }
  for (const Output& output : outputs) {
    if (auto noted = ledger->add(output.path, digest(output.bytes)); !noted) return noted;
  }
  for (const Output* output : changed) {
    const std::string path = join_path(folder, output->path);
    if (auto made = create_folders(parent_path(path)); !made) return made;
    if (auto written = write_file(path, output->bytes); !written) return written;
  }
  return {};
}

}  // namespace glyphcc
