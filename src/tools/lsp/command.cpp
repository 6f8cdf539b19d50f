// `glyphcc lsp`.
#include "cli/command.h"

#include "os/system.h"
#include "tools/lsp/server.h"

namespace glyphcc::cli {
namespace {

int run_lsp(const Arguments& arguments) {
  if (const auto input = arguments.last(Option::input))
    return fail({concat("lsp takes no file, since the editor opens them; try 'glyphcc check ", *input, "'")});
  if (const auto flags = overlaid({}, arguments); !flags) return fail(flags.error());
  survive_broken_pipes();  // An editor that has died leaves us to remove the precompiled headers.
  const int status = lsp::serve(arguments, stdin, stdout);
  return output_has_failed() ? fail({"cannot write to standard output; has the editor gone?"}) : status;
}

}  // namespace

constexpr CommandInfo lsp_command{
    "lsp",
    "[-p BUILD] [OPTION...]",
    "Show the compiler's verdict in an editor, as a language server",
    R"(The editor starts this, and speaks the Language Server Protocol on its standard input and output. Each file
gets the flags that 'glyphcc check' would give it; options here override them.

example, for Neovim:
  :lua vim.lsp.buf_attach_client(0, vim.lsp.start_client({cmd = {'glyphcc', 'lsp'}}))
)",
    group::flags | group::project | group::server,
    run_lsp};

}  // namespace glyphcc::cli
