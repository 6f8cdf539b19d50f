// ccache's prefix becomes `glyphcc-wrap USERS_PREFIX... glyphcc-wrap`. The second tells the first where the
// compiler starts, and that `wrap` has given the order.
#include "tools/wrap/ccache.h"

#include <algorithm>

#include "base/hash.h"
#include "os/paths.h"
#include "os/process.h"
#include "os/system.h"
#include "tools/wrap/wrap.h"

namespace glyphcc::wrap {

bool is_ccache(const std::string& program) { return file_name(real_path(find_program(program))) == "ccache"; }

Error hand_to_ccache(Strings words, const std::optional<Flags>& settings) {
  const std::string folder = parent_path(own_executable());
  const std::string link = join_path(folder, launcher_link_name);
  if (!is_file(link)) return {concat("ccache needs '", link, "'; make it a link to glyphcc")};
  const bool has_space = contains(link, " ");  // ccache would split it there.
  const std::string launcher = has_space ? std::string(launcher_link_name) : link;
  const auto configuration = run({{real_path(find_program(words.front())), "--show-config"}});
  if (!configuration) return configuration.error();

  Command command{std::move(words)};
  if (has_space) command.environment.push_back(concat("PATH=", environment("PATH"), ':', folder));
  for (const auto& [variable, setting] : {std::pair("CCACHE_PREFIX=", ") prefix_command = "),
                                          {"CCACHE_PREFIX_CPP=", ") prefix_command_cpp = "}}) {
    std::string_view users = configuration->out;
    users.remove_prefix(std::min(users.find(setting), users.size()));
    consume(users, setting);
    command.environment.push_back(
        concat(variable, launcher, ' ', users.substr(0, users.find('\n')), ' ', launcher));
  }
  if (settings) {
    // ccache does not hash its prefix. It does hash this option, which does nothing else.
    std::string key = join(settings->warnings, " ") + " " GLYPHCC_VERSION;
    for (const CharsetRule& rule : settings->charsets) key += concat('\0', rule.pattern, '\0', rule.charset);
    command.arguments.push_back(concat("-UGLYPHCC_WRAP_", digest(key).substr(0, 16)));
  }
  return become(command);
}

Result<Strings> take_launchers(Strings& words) {
  const auto is_wrap = [](const std::string& word) { return file_name(word) == launcher_link_name; };
  const auto end = std::find_if(words.rbegin(), words.rend(), is_wrap).base();
  // Options follow the compiler, and one of those might name the link too.
  if (end != words.begin() && end != words.end() &&
      std::none_of(words.begin(), end, [](const std::string& word) { return word.starts_with('-'); })) {
    Strings launchers(words.begin(), end);
    std::erase_if(launchers, is_wrap);
    words.erase(words.begin(), end);
    return launchers;
  }
  // ccache's first question is for the preprocessed text. When that fails, it caches nothing, and becomes the
  // command.
  if (file_name(link_target(concat("/proc/", parent_id(), "/exe"))) != "ccache") return Strings();
  return Error{
      "ccache takes glyphcc for the compiler, and would miss a new compiler or a change to "
      ".glyphcc.yaml; write 'glyphcc wrap ccache COMPILER'"};
}

}  // namespace glyphcc::wrap
