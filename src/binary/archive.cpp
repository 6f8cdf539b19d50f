// llvm::object::Archive would do this, but it links in every object format: 1.6 MB of code, and static
// initializers that each start of the program pays for.

#include "binary/archive.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Endian.h>

#include "binary/bytes.h"

namespace glyphcc {
namespace {

constexpr std::string_view magic = "!<arch>\n";
constexpr std::string_view thin_magic = "!<thin>\n";
constexpr size_t header_size = 60;

/// The index holds a count and then the place of each symbol's member, big-endian. Nothing else shows that
/// an archive was cut between two members.
bool index_fits(std::string_view index, size_t archive_size) {
  using llvm::support::endian::read32be;
  if (index.size() < 4) return false;
  const auto places = slice(index, 4, uint64_t{4} * read32be(&index.front()));
  if (!places) return false;
  for (size_t at = 0; at < places->size(); at += 4) {
    if (read32be(&(*places)[at]) >= archive_size) return false;
  }
  return true;
}

}  // namespace

bool has_archive_magic(std::string_view bytes) {
  return bytes.starts_with(magic) || bytes.starts_with(thin_magic);
}

Result<std::vector<std::string_view>> archive_members(std::string_view bytes) {
  if (bytes.starts_with(thin_magic))
    return Error{"a thin archive holds no code; make an ordinary one of its objects"};
  std::vector<std::string_view> members;
  for (size_t at = magic.size(); at < bytes.size();) {
    const auto header = slice(bytes, at, header_size);
    if (!header) return damaged("archive", "it ends inside a member's header");
    uint64_t size = 0;
    if (!header->ends_with("`\n") ||
        llvm::StringRef(header->substr(48, 10)).rtrim(' ').getAsInteger(10, size)) {
      return damaged("archive", "a member's header is malformed");
    }
    const auto member = slice(bytes, at + header_size, size);
    if (!member || (header->starts_with("/ ") && !index_fits(*member, bytes.size()))) {
      return damaged("archive", "a member lies past its end");
    }
    members.push_back(*member);
    at += header_size + size + size % 2;
  }
  return members;
}

}  // namespace glyphcc
