// An open file is known by its device and its inode, which a socket has too.
#include "os/descriptor.h"

#include <sys/stat.h>
#include <unistd.h>

namespace glyphcc {

Descriptor::~Descriptor() {
  if (const int own = number(); own >= 0) close(own);
}

Descriptor::Identity Descriptor::file_of(int number) {
  struct stat status{};
  return number >= 0 && fstat(number, &status) == 0 ? Identity(status.st_dev, status.st_ino) : Identity();
}

}  // namespace glyphcc
