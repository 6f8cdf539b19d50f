// Gives nvcc name expressions, which only NVRTC has by itself.
#include "compilers/nvcc/names.h"

#include <algorithm>

#include "os/paths.h"

namespace glyphcc {
namespace {

constexpr std::string_view variable_prefix = "glyphcc_name_";

/// Starts the lines that are added to a source. NVRTC's log has this file for name expressions too.
constexpr std::string_view added_lines = "\n\n#line 1 \"__nv_name_map\"\n";

/// The symbol in `.u64 glyphcc_name_0 = _Z1fv;` or `= generic(_Z1v);`. Nothing for any other value.
std::string symbol_in(std::string_view ptx, size_t index) {
  const std::string lead = concat(' ', variable_prefix, index, " = ");
  const size_t at = ptx.find(lead);
  std::string_view value = at == std::string_view::npos ? "" : ptx.substr(at + lead.size());
  value = value.substr(0, value.find(';'));
  if (consume(value, "generic(") && value.ends_with(')')) value.remove_suffix(1);
  return std::ranges::all_of(value, is_word) && !value.empty() && !is_digit(value.front())
             ? std::string(value)
             : "";
}

}  // namespace

Result<Reply> run_with_names(DriverCommand driver, const Job& job, const Unit& unit,
                             const std::atomic<bool>* cancelled) {
  // Both runs must have one path, for the symbols of unnamed namespaces.
  const auto scratch = ScratchFolder::create();
  if (!scratch) return scratch.error();
  if (driver.session.stub.empty()) {
    driver.session.stub = join_path(scratch->path(), "stub.cu");
    if (const auto written = write_file(driver.session.stub, ""); !written) return written.error();
  }
  std::string uses;
  std::string variables;
  size_t count = 0;
  for (const File& file : unit.files) {
    if (file.role != File::Role::name_expression) continue;
    uses += concat("  (void)(const void*)(", file.text, ");\n");
    variables += concat("extern \"C\" { __device__ const void* ", variable_prefix, count++,
                        " = (const void*)(", file.text, "); }\n");
  }
  // The mark says that the text is decoded already.
  std::string& text = driver.session.buffers.front().bytes;
  text = concat("\uFEFF", unit.files.front().text, added_lines, "void glyphcc_names() {\n", uses, "}\n");
  auto reply = run_driver(driver, job, unit, cancelled);
  if (!reply || !reply->accepted || job.check_only) return reply;

  text += variables;
  for (std::string& option : driver.options) {
    if (is_listed(option, "-cubin -ltoir -optix-ir")) option = "-ptx";
    if (option.starts_with("-gencode=")) option = "-arch=" + job.target.source.name();
  }
  std::erase(driver.options, "-dlto");
  auto probe = run_driver(driver, job, unit, cancelled);
  if (!probe || !probe->accepted) return probe;
  for (size_t index = 0; index < count; ++index) {
    reply->lowered_names.push_back(symbol_in(probe->image, index));
    if (!reply->lowered_names.back().empty()) continue;
    return Error{concat("'", job.flags.name_expressions[index],
                        "' is neither a kernel nor the address of a variable on the device"),
                 Status::source_error};
  }
  reply->reads.is_whole &= probe->reads.is_settled();
  return reply;
}

}  // namespace glyphcc
