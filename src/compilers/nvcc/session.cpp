// Passes a session through its scratch folder to the glyphcc that nvcc runs as its host compiler, and chooses
// the real host compiler as nvcc would.
#include "compilers/nvcc/session.h"

#include <cstdlib>
#include <system_error>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

#include "base/wire.h"
#include "options/dialects/dialects.h"
#include "options/words.h"
#include "os/paths.h"
#include "worker/worker.h"

namespace glyphcc {
namespace {

namespace fs = llvm::sys::fs;

constexpr std::string_view session_file = "session";
constexpr std::string_view text_folder = "text";

}  // namespace

Result<std::string> publish(const Session& session) {
  const std::string program = glyphcc_program();
  if (program.empty()) return Error{"cannot stand in front of nvcc: the glyphcc program is not in PATH"};
  if (auto written = write_file(join_path(session.folder, session_file), wire::encode(session)); !written)
    return written.error();
  std::string link = join_path(session.folder, host_link_name);
  if (const std::error_code failure = fs::create_link(program, link))
    return Error{concat("cannot make the link '", link, "': ", failure.message(), "; set TMPDIR")};
  return link;
}

Result<Session> read_session(std::string_view link) {
  const auto bytes = read_file(join_path(parent_path(link), session_file));
  auto session = bytes ? wire::decode<Session>(*bytes) : std::nullopt;
  if (!session) return Error{concat(host_link_name, " is not for running by hand; use 'glyphcc wrap'")};
  return std::move(*session);
}

Result<std::string> new_text_folder(const Session& session) {
  // LLVM's own would take a `%` anywhere in the path for a place to fill in.
  std::string path;
  std::error_code failure;
  do {
    path = join_path(session.folder, concat(text_folder, hex(llvm::sys::Process::GetRandomNumber(), 8)));
    failure = fs::create_directory(path, /*IgnoreExisting=*/false, fs::owner_all);
  } while (failure == std::errc::file_exists);
  if (!failure) return path;
  return Error{concat("cannot make a folder in '", session.folder, "': ", failure.message())};
}

Strings compiled_texts(std::string_view session_folder) {
  Strings paths;
  for (const std::string& name : list_folder(session_folder)) {
    if (!name.starts_with(text_folder)) continue;
    const std::string folder = join_path(session_folder, name);
    for (const std::string& file : list_folder(folder)) paths.push_back(join_path(folder, file));
  }
  return paths;
}

Strings choose_host_compiler(std::string choice, Session& session) {
  Strings overrides;
  for (const char* variable : nvcc_flag_variables) {
    auto arguments = nvcc_dialect().read(split_words(environment(variable)));
    if (!arguments || !arguments->has(Option::host_compiler)) continue;
    if (choice.empty() || variable == nvcc_flag_variables[1])
      choice = *arguments->last(Option::host_compiler);
    std::erase_if(arguments->all, [](const Argument& one) { return one.id == Option::host_compiler; });
    Strings words = arguments->words();
    for (std::string& word : words) word = contains(word, " ") ? concat('"', word, '"') : word;
    overrides.push_back(concat(variable, '=', join(words, " ")));
  }
  if (choice.empty()) choice = environment("NVCC_CCBIN");
  const bool names_folder = choice.empty() || is_folder(choice);
  session.compiler = names_folder ? join_path(choice, "gcc") : choice;
  session.linker = names_folder ? join_path(choice, "g++") : choice;
  return overrides;
}

}  // namespace glyphcc
