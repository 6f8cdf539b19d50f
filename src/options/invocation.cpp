// Reads a command of nvcc, GCC or Clang, and tells its input files and the language of each.
#include "options/invocation.h"

#include "options/carried.h"
#include "options/dialects/dialects.h"
#include "options/words.h"
#include "os/paths.h"

namespace glyphcc {

Result<Invocation> read_invocation(std::string program, const Strings& words, std::string folder) {
  const bool is_nvcc = contains(file_name(program), "nvcc");
  auto arguments = (is_nvcc ? nvcc_dialect() : host_dialect()).read(words, folder);
  if (!arguments) return arguments.error();
  return Invocation{is_nvcc ? Invocation::Driver::nvcc : Invocation::Driver::host, std::move(program),
                    std::move(folder), is_nvcc ? std::move(*arguments) : unpacked(std::move(*arguments))};
}

Invocation with_environment(Invocation invocation) {
  if (!invocation.is_nvcc()) return invocation;
  std::vector<Argument>& all = invocation.arguments.all;
  for (const char* variable : nvcc_flag_variables) {
    const auto more = nvcc_dialect().read(split_words(environment(variable)), invocation.folder);
    if (more)
      all.insert(variable == nvcc_flag_variables[0] ? all.begin() : all.end(), more->all.begin(),
                 more->all.end());
  }
  return invocation;
}

Arguments host_arguments(const Invocation& invocation) {
  if (!invocation.is_nvcc()) return invocation.arguments;
  Arguments all = given_to_host(invocation.arguments, invocation.folder);
  extend(all.all, nvcc_preprocessor_arguments(invocation.arguments).all);
  return all;
}

bool Operand::is_c_to(std::string_view compiler) const {
  return (language == Language::c || language == Language::c_header) &&
         (stated != "none" || !contains(file_name(compiler), "++"));
}

std::string Operand::restated_for(std::string_view compiler) const {
  if (is_c_to(compiler)) return stated;
  return language == Language::c ? "c++" : language == Language::c_header ? "c++-header" : stated;
}

std::vector<Operand> operands_of(const Invocation& invocation) {
  // nvcc's -x holds for all of its inputs, and a host compiler's for those after it.
  std::string stated =
      invocation.is_nvcc() ? invocation.arguments.last(Option::language).value_or("none") : "none";
  std::vector<Operand> operands;
  for (const Argument& argument : invocation.arguments.all) {
    const std::string& value = argument.value;
    if (argument.id == Option::language && !invocation.is_nvcc()) stated = value;
    if (argument.id != Option::input) continue;
    Language language = language_named(stated);
    if (language == Language::unstated) language = value == "-" ? Language::c : language_of(value);
    operands.push_back({value, language, stated});
  }
  return operands;
}

std::vector<Operand> sources_of(const Invocation& invocation) {
  std::vector<Operand> operands = operands_of(invocation);
  std::erase_if(operands, [](const Operand& operand) { return !operand.is_source(); });
  return operands;
}

}  // namespace glyphcc
