// The headers that only a host has.
#include "unit/host_headers.h"

#include "base/strings.h"

namespace glyphcc {

bool is_host_header(std::string_view name) {
  constexpr std::string_view names =
      "any barrier cctype cerrno cfenv charconv chrono clocale codecvt compare condition_variable coroutine "
      "csetjmp csignal cuchar cwchar cwctype deque exception execution filesystem format forward_list "
      "fstream future iomanip ios iosfwd iostream istream latch list locale map memory memory_resource mutex "
      "ostream print queue random ranges regex scoped_allocator semaphore set shared_mutex sstream stack "
      "stdexcept stop_token streambuf string string_view syncstream system_error thread typeindex typeinfo "
      "unordered_map unordered_set valarray vector complex.h ctype.h errno.h fenv.h locale.h setjmp.h "
      "signal.h wchar.h wctype.h pthread.h unistd.h windows.h omp.h dlfcn.h fcntl.h cxxabi.h";
  return is_listed(name, names) || name.starts_with("sys/");
}

}  // namespace glyphcc
