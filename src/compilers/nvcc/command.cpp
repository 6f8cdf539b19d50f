// Turns a job, and its entry in the compilation database, into a command for nvcc or the host compiler.
//
// nvcc pastes its arguments into shell commands. So the user's macros and folders go into the session, from
// which the host preprocessor gets them directly.
#include "compilers/nvcc/command.h"

#include <algorithm>
#include <set>

#include "compilers/cuda_targets.h"
#include "compilers/toolkit.h"
#include "explain/advice/command_line.h"
#include "options/carried.h"
#include "options/sources.h"
#include "os/paths.h"
#include "os/process.h"

namespace glyphcc {
namespace {

/// The language in which a host compiler's entry has its file, and the `-x` that says so.
Operand source_in(const Invocation& entry, const std::string& path) {
  const std::vector<Operand> sources = sources_of(entry);
  const auto own = std::ranges::find_if(sources, [&](const Operand& source) {
    return real_path(join_path(entry.folder, source.path)) == real_path(path);
  });
  if (own != sources.end()) return *own;
  if (!sources.empty() && sources.front().language == Language::cuda) return sources.front();
  const std::string stated = entry.arguments.last(Option::language).value_or("none");
  return {.language = stated == "none" ? language_of(path) : language_named(stated), .stated = stated};
}

/// Whether glyphcc leaves this option of a command out, or gives its own in its place.
bool is_replaced(Option id) {
  using enum Option;
  return is_one_of(id, {input, output, object_stage, other_stage, preprocess_stage, source_in_ptx,
                        host_compiler}) ||
         disturbs_check(id);
}

/// Makes the paths of `preprocessing` good for a compiler that runs in another folder.
Preprocessing anchored(Preprocessing preprocessing) {
  const std::string here = absolute_path(".");
  for (SearchFolder& folder : preprocessing.folders) folder.path = join_path(here, folder.path);
  for (ForcedInclude& forced : preprocessing.forced_includes) {
    if (is_file(forced.name)) forced.name = join_path(here, forced.name);
  }
  return preprocessing;
}

/// Gives the host preprocessor its share of `arguments` directly. nvcc would paste it into a shell's command.
void add_to_session(const Arguments& arguments, Session& session) {
  for (const Argument& argument : arguments.all) {
    const bool comes_last =
        is_one_of(argument.id, {Option::define, Option::undefine, Option::forced_include});
    extend(comes_last ? session.last_options : session.first_options, argument.words);
  }
}

/// `entry` is the one whose command is run, if any.
Session make_session(const Job& job, const Invocation* entry, const std::string& folder) {
  const Flags& flags = job.flags;
  Session session{.charsets = flags.charsets, .limits = flags.limits, .buffers = {job.main}};
  extend(session.buffers, job.buffers);
  session.records_reads = job.uses_cache() || !job.check_only || job.for_editor;
  Preprocessing own = folder.empty() ? flags.preprocessing : anchored(flags.preprocessing);
  if (entry) {
    const auto is_entrys = [](const auto& one) { return one.origin == Origin::build; };
    std::erase_if(own.folders, is_entrys);
    std::erase_if(own.macros, is_entrys);
    std::erase_if(own.forced_includes, is_entrys);
  }
  if (!folder.empty()) {
    for (Source& buffer : session.buffers) buffer.name = join_path(absolute_path("."), buffer.name);
  }

  // glyphcc's own folders are searched before the entry's, and its macros come after the entry's.
  const Arguments owns = own.as_arguments();
  Arguments for_host = flags.passed;
  std::erase_if(for_host.all, [](const Argument& one) { return one.id != Option::for_host; });
  for_host = given_to_host(for_host, {});
  std::erase_if(for_host.all, [](const Argument& one) { return is_read_by_preprocessing(one.id); });
  add_to_session(for_host, session);
  add_to_session(owns, session);
  if (entry && entry->is_nvcc()) {
    const Strings last = std::exchange(session.last_options, {});
    add_to_session(nvcc_preprocessor_arguments(entry->arguments), session);
    extend(session.last_options, last);
  }

  const std::string& path = session.buffers.front().name;
  const std::string main = path.starts_with('-') ? "./" + path : path;
  // As a main file, a header would draw warnings for `#pragma once` and for all that it leaves unused.
  if (source_kind(path) == SourceKind::header) {
    extend(session.last_options, {"-include", main});
  } else {
    session.main = main;
  }
  return session;
}

/// A precompiled header may not be built yet, or may be out of date. So its source is read, where the entry
/// includes that too.
Arguments without_precompiled_headers(Arguments arguments, const Flags& flags) {
  std::erase_if(arguments.all, [&](const Argument& argument) {
    return argument.id == Option::precompiled_header &&
           flags.preprocessing.includes_source_of(argument.value);
  });
  return arguments;
}

/// Whether a check has the host compiler make code, as the entry does. GCC finds many faults only then, such
/// as a missing `return`. An editor cannot wait for that, and a header is not built on its own.
bool generates_host_code(const Job& job, const Invocation* entry) {
  return entry && !job.for_editor && source_kind(job.main.name) != SourceKind::header &&
         !entry->arguments.has_word("-fsyntax-only");
}

DriverCommand plan_for_host(const Job& job, const Invocation& entry, const Operand& source,
                            const std::string& folder) {
  const Flags& flags = job.flags;
  DriverCommand check{make_session(job, &entry, folder), {}, folder};
  check.session.compiler = check.session.linker = entry.program;
  for (const Argument& argument : without_precompiled_headers(entry.arguments, flags).all) {
    if (!is_replaced(argument.id) && argument.id != Option::language) extend(check.options, argument.words);
  }
  for (const Argument& argument : flags.passed.all) {  // The others are for device code.
    if (is_one_of(argument.id, {Option::unknown, Option::optimize}) ||
        is_listed(argument.spelling, "-g -fPIC -pthread"))
      extend(check.options, argument.words);
  }
  if (flags.standard.is_stated() && !entry.arguments.has(Option::standard))
    check.options.push_back("-std=" + flags.standard.spelling);
  const std::string language = source.restated_for(entry.program);
  const bool makes_code = generates_host_code(job, &entry) && !language.ends_with("-header");
  extend(check.options, {makes_code ? "-S" : "-fsyntax-only", "-x", language});
  check.stub_extension = source.language == Language::c && source.is_c_to(entry.program) ? ".c" : ".cpp";
  return check;
}

Strings target_options(const std::vector<Target>& targets) {
  Strings options;
  for (const Target& target : targets) {
    if (target.kind == Target::Kind::opencl_device) continue;
    if (target.kind != Target::Kind::arch) {
      options.push_back("-arch=" + target.name);
    } else {  // Checking LTO-IR is checking the PTX that it is made in place of.
      const std::string source = target.source.name();
      options.push_back(
          concat("-gencode=arch=", source, ",code=", target.has_code(Arch::Kind::sm) ? target.name : source));
    }
  }
  return options;
}

/// The options with which a check goes as far as `all`, the arguments that it has so far, would go.
Strings check_options(const Flags& flags, const Arguments& all, bool with_host_code) {
  using enum Option;
  const bool names_target = all.has(arch) || all.has(gencode);
  Strings options = names_target ? Strings() : target_options(flags.targets);
  if (all.has(device_stage) || all.has(optix_ir)) return options;
  const auto is_virtual = [](const Target& one) {
    return one.kind == Target::Kind::arch && !one.has_code(Arch::Kind::sm);
  };
  if (!names_target && !flags.targets.empty() && std::ranges::all_of(flags.targets, is_virtual))
    options.emplace_back(without_ptxas);
  extend(options, {"-c", "-Xcompiler", with_host_code ? "-S" : "-fsyntax-only"});
  return options;
}

/// The options that make the job's image.
Result<Strings> compile_options(const Job& job) {
  constexpr const char* stages[] = {"-ptx", "-cubin", "-ltoir", "-optix-ir"};
  if (job.format == Format::opencl) return Error{"nvcc does not compile OpenCL; leave out --backend"};
  Strings options = {stages[static_cast<size_t>(job.format)]};
  if (job.flags.passes(Option::source_in_ptx)) options.emplace_back("-src-in-ptx");
  const Target& target = job.target;
  if (target.kind != Target::Kind::arch) {
    if (target.kind != Target::Kind::usual) options.push_back("-arch=" + target.name);
    if (job.format == Format::ltoir) options.emplace_back("-dlto");
    return options;
  }
  if (job.format == Format::cubin && !target.has_code(Arch::Kind::sm)) return needs_real_architecture(target);
  options.push_back(
      concat("-gencode=arch=", target.source.name(), ",code=", image_target(job.format, target).name));
  return options;
}

/// Each target has a run of its own, but Thrust and CUB put the list of all of them into their symbols.
Strings architecture_list(const std::vector<Target>& targets) {
  std::set<int> versions;
  for (const Target& target : targets) {
    if (target.kind == Target::Kind::arch) versions.insert(target.source.version * 10);
  }
  Strings list;
  for (const int version : versions) list.push_back(concat(version));
  if (list.size() < 2) return {};
  return {"-U__CUDA_ARCH_LIST__", "-D__CUDA_ARCH_LIST__=" + join(list, ",")};
}

/// Whether nvcc's shell commands would leave `path` as it is.
bool is_safe_for_nvcc(std::string_view path) {
  return is_file(path) && !path.starts_with('@') && std::ranges::none_of(path, [](char c) {
           return static_cast<unsigned char>(c) < ' ' ||
                  std::string_view("\"'`$\\,").find(c) != std::string_view::npos;
         });
}

/// `entry` is null if there is none for nvcc.
Result<DriverCommand> plan_for_nvcc(const Job& job, const Invocation* entry, const std::string& folder) {
  using enum Option;
  const Flags& flags = job.flags;
  const auto nvcc =
      entry && !find_program(entry->program).empty() ? find_program(entry->program) : find_nvcc(flags.nvrtc);
  if (!nvcc) return nvcc.error();
  DriverCommand command{make_session(job, entry, folder), join_path(absolute_path("."), *nvcc), folder};
  command.session.toolkit_dirs = nvcc_include_dirs(*nvcc);

  Arguments all = entry ? with_symbols_mangled(entry->arguments) : Arguments();
  for (const Argument& argument : flags.passed.all) {
    const bool chooses_format = !job.check_only && is_one_of(argument.id, {device_stage, optix_ir, lto});
    if (!chooses_format &&
        !is_one_of(argument.id, {for_host, nvrtc_only, nvrtc_pch, int128, no_source_include}))
      all.all.push_back(argument);
  }
  const std::string host = all.last(host_compiler).value_or("");
  command.environment = choose_host_compiler(
      contains(host, "/") && !flags.passed.has(host_compiler) ? join_path(folder, host) : host,
      command.session);
  for (const Argument& argument : all.all) {
    if (!is_replaced(argument.id) && !is_read_by_preprocessing(argument.id))
      extend(command.options, argument.words);
  }
  if (flags.standard.is_stated() && !all.has(standard)) {
    const Edition edition = flags.standard.edition();
    command.options.push_back("-std=" +
                              (edition == Edition::unknown ? flags.standard.spelling : to_string(edition)));
  }
  // LTO-IR is for linking. Both compilers' -dlto imply -rdc, but nvcc's -gencode for it does not.
  const bool is_relocatable = flags.relocatable || (!job.check_only && job.format == Format::ltoir);
  if (is_relocatable && !all.has(relocatable)) command.options.emplace_back("-rdc=true");
  const auto stage =
      job.check_only ? check_options(flags, all, generates_host_code(job, entry)) : compile_options(job);
  if (!stage) return stage.error();
  extend(command.options, *stage);
  if (!job.check_only) {
    extend(command.session.last_options, architecture_list(flags.targets));
    // nvcc makes the symbols of unnamed namespaces from the path that it is given.
    if (is_safe_for_nvcc(command.session.main)) command.session.stub = command.session.main;
    extend(command.options, {"-x", "cu"});
  }

  const bool is_host_code =
      entry && source_kind(job.main.name) == SourceKind::host && flags.language != Language::cuda;
  command.stub_extension = is_host_code ? extension(job.main.name) : ".cu";
  return command;
}

/// A check gives the compiler a source of its own, which would hide a stray word.
/// Where the entry may have one, its compiler is asked what it would do.
Result<> validate_entry(const Invocation& entry, const std::string& program, const Job& job) {
  if (stray_word(entry).empty() && sources_of(entry).size() < 2) return {};
  if (!entry.is_nvcc() && std::ranges::none_of(entry.arguments.all, is_stage, &Argument::id))
    return {};  // It links objects that may not be built yet.
  Strings words = {program, entry.is_nvcc() ? "--dryrun" : "-###"};
  extend(words, entry.arguments.words());
  const auto said = run({words, {"LC_ALL=C"}, is_folder(entry.folder) ? entry.folder : ""},
                        {.deadline = Deadline::after(job.flags.limits.seconds)});
  if (!said || said->ending.status == 0) return {};
  for (const std::string_view line : split(said->err, '\n')) {
    if (!contains_any(line, "nvcc fatal|error: ")) continue;
    const std::string cure = cure_for_command(line, entry);
    return Error{concat(file_name(program), " refuses the compilation database's entry for '", job.main.name,
                        "': ", trim(line.substr(line.find(':', line.find("error") + 1) + 1)),
                        cure.empty() ? "" : "; ", cure)};
  }
  return {};
}

}  // namespace

Result<DriverCommand> plan_command(const Job& job) {
  const Invocation* entry = job.flags.has_compiler() ? &*job.flags.entry : nullptr;
  const Operand source = entry && !entry->is_nvcc() ? source_in(*entry, job.main.name) : Operand();
  const bool is_for_host = source.is_source() && source.language != Language::cuda;
  if (entry && !entry->is_nvcc() && !is_for_host)
    entry = nullptr;  // Clang's flags for CUDA are of no use to nvcc.
  const std::string folder = entry ? entry->folder : "";
  auto check = is_for_host ? plan_for_host(job, *entry, source, folder) : plan_for_nvcc(job, entry, folder);
  if (check && entry) {
    if (const auto valid = validate_entry(*entry, check->program(), job); !valid) return valid.error();
  }
  if (!check || !find_program(check->session.compiler).empty()) return check;
  return Error{concat("the host compiler '", check->session.compiler,
                      "' was not found; install it, or check with --backend=nvrtc or --backend=none")};
}

}  // namespace glyphcc
