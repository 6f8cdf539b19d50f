// Reads each header once for as long as it stays the same.
#include "tools/exec/files_read.h"

#include "compilers/repeatable.h"
#include "os/paths.h"
#include "tools/exec/screening.h"

namespace glyphcc::exec {

Strings FilesRead::own_paths(const Snapshot& reads, const NvrtcCall& call) {
  const Strings toolkit = call.environment({.extended = true}).toolkit_dirs;
  Strings paths;
  for (const Snapshot::Entry& entry : reads.entries) {
    if (!is_within_any(entry.path, toolkit)) paths.push_back(entry.path);
  }
  return paths;
}

FilesRead::Facts FilesRead::judge(const Snapshot& reads, const NvrtcCall& call) {
  Facts facts{reads.is_whole};
  const Flags& flags = call.job().flags;
  Snapshot found = reads;
  std::erase_if(found.entries, [](const Snapshot::Entry& entry) { return entry.state.empty(); });
  for (const std::string& path : own_paths(found, call)) {
    Known& known = known_[concat(flags.charset_of(path), '\0', path)];
    if (known.state != state_of(path) || known.state.empty()) {
      const FileTime read_at = file_clock();
      const auto bytes =
          is_file(path) ? read_file(join_path(".", path), flags.limits.file_size) : std::string();
      known = {state_as_read(path, read_at), bytes && is_plain(path, *bytes, call),
               !bytes || reads_clock(*bytes)};
    }
    facts.are_plain &= known.is_plain;
    facts.read_clock |= known.reads_clock;
  }
  return facts;
}

}  // namespace glyphcc::exec
