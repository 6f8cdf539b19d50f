#include "backends/nvcc/session.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>

#include "backends/worker.h"
#include "support/paths.h"
#include "support/wire.h"

namespace glyphcc {
namespace {

namespace fs = llvm::sys::fs;

constexpr std::string_view session_file = "session";
constexpr std::string_view text_folder = "text";
constexpr const char* flag_variables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"};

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
  llvm::SmallString<128> path;
  if (const std::error_code failure = fs::createUniqueDirectory(join_path(session.folder, text_folder), path))
    return Error{concat("cannot make a folder in '", session.folder, "': ", failure.message())};
  return std::string(path);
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

std::string take_host_compiler(Strings& words) {
  std::string choice;
  Strings rest;
  for (size_t i = 0; i < words.size(); ++i) {
    std::string_view word = words[i];
    if ((word == "-ccbin" || word == "--compiler-bindir") && i + 1 < words.size()) {
      choice = words[++i];
    } else if (consume(word, "-ccbin=") || consume(word, "--compiler-bindir=")) {
      choice = word;
    } else {
      rest.push_back(words[i]);
    }
  }
  words = std::move(rest);
  return choice;
}

Strings choose_host_compiler(std::string choice, Session& session) {
  Strings overrides;
  for (const char* variable : flag_variables) {
    Strings words = split_words(environment(variable));
    std::string named = take_host_compiler(words);
    if (named.empty()) continue;
    if (choice.empty() || variable == flag_variables[1]) choice = std::move(named);
    for (std::string& word : words) word = contains(word, " ") ? concat('"', word, '"') : word;
    overrides.push_back(concat(variable, '=', join(words, " ")));
  }
  if (choice.empty()) choice = environment("NVCC_CCBIN");
  const bool names_folder = choice.empty() || is_folder(choice);
  session.compiler = names_folder ? join_path(choice, "gcc") : choice;
  session.linker = names_folder ? join_path(choice, "g++") : choice;
  return overrides;
}

Strings nvcc_environment_words() {
  Strings words;
  for (const char* variable : flag_variables) extend(words, split_words(environment(variable)));
  return words;
}

bool is_nvcc(std::string_view program) { return contains(file_name(program), "nvcc"); }

}  // namespace glyphcc
