#include "driver/opencl_job.h"

#include <unistd.h>

#include <algorithm>

#include "backends/cuda_driver.h"
#include "backends/opencl/environment.h"
#include "cache/stamps.h"
#include "cache/store.h"
#include "support/paths.h"
#include "support/shared_library.h"
#include "support/wire.h"

namespace glyphcc {
namespace {

/// What decides, besides the hardware, which drivers load and how they compile.
std::string drivers_stamp() {
  Strings stamp{file_stamp("/etc/ld.so.cache")};  // A driver's compiler may be a library of its own.
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view variable = *entry;
    for (const std::string_view start : {"OCL_", "OPENCL_", "POCL_", "CUDA_", "GPU_", "ROCR_", "HIP_", "AMD_",
                                         "IGC_", "ZE_", "CL_", "RUSTICL_", "LD_LIBRARY_PATH="}) {
      if (variable.starts_with(start)) stamp.emplace_back(variable);
    }
  }
  std::ranges::sort(stamp);
  return wire::encode(stamp);
}

/// Hardware changes only with a boot, or with the devices that a container is given. Empty if unknown.
std::string machine_stamp() {
  const auto boot = read_file("/proc/sys/kernel/random/boot_id");
  if (!boot || boot->empty()) return {};
  Strings stamp{*boot, file_stamp(own_binary()), drivers_stamp()};
  for (const std::string& place : {std::string("/etc/OpenCL/vendors"), environment("OCL_ICD_VENDORS"),
                                   environment("OPENCL_VENDOR_PATH")}) {
    if (!place.empty()) stamp.push_back(file_stamp(place) + files_stamp(list_below(place).files));
  }
  extend(stamp, list_folder("/dev/dri"));
  for (const std::string& name : list_folder("/dev")) {
    if (name.starts_with("nvidia") || name == "kfd") stamp.push_back(name);
  }
  return wire::encode(stamp);
}

struct ChosenDevice {
  std::string target, description, library, library_stamp;
};

Result<ChosenDevice> ask_for_device(const std::string& wanted, Executor& executor, const Limits& limits) {
  const auto platforms = executor.opencl_platforms(limits);
  if (!platforms) return platforms.error();
  for (const OpenClPlatform& platform : *platforms) {
    for (const OpenClDevice& device : platform.devices) {
      if (!wanted.empty() && device.target != wanted) continue;
      return ChosenDevice{device.target,
                          wire::encode(Strings{platform.version, device.name, device.driver_version}),
                          platform.library, file_stamp(platform.library)};
    }
  }
  return Error{concat("there is no OpenCL device", wanted.empty() ? "" : concat(" '", wanted, "'"),
                      "; see 'glyphcc platforms'")};
}

/// Whether the message is in one of the user's files.
bool align(LogMessage& message, const Prepared& prepared, uint32_t preamble_lines) {
  const Strings& names = prepared.assembly.header_names;
  if (message.file == "<kernel>") {
    message.file = message.line > preamble_lines ? names.front() : "<command line>";
    if (message.line > preamble_lines) message.line -= preamble_lines;
    return true;
  }
  for (const std::string& name : names) {
    if (!message.file.ends_with(name) || message.line < 2) continue;
    message.file = name;
    --message.line;
    return true;
  }
  return std::ranges::any_of(prepared.unit.files, [&](const File& file) {
    return file.name == message.file ||
           std::ranges::count(file.lexed.line_directives, message.file, &LineDirective::file) != 0;
  });
}

}  // namespace

Result<> set_up_opencl(const Job& job, Executor& executor, Prepared& prepared) {
  if (!job.flags.name_expressions.empty())
    return Error{"OpenCL C has no templates to instantiate; leave out --name"};
  // OpenCL compilers search the working folder, where they must find nothing that has not been sanitized.
  prepared.request.flags.system_dirs.emplace_back(".");

  // A project's -arch is for its CUDA files.
  const std::string wanted = is_cuda_target(job.arch) ? "" : job.arch;
  const std::string machine = job.flags.no_cache || job.cache_dir.empty() ? "" : machine_stamp();
  const Store store(machine.empty() ? "" : job.cache_dir, Store::Counting::off);
  const std::string key = concat("OpenCL device ", wanted, ' ', machine);
  auto device = wire::decode<ChosenDevice>(store.get(key).value_or(""));
  if (!device || device->library_stamp != file_stamp(device->library)) {
    auto asked = ask_for_device(wanted, executor, job.flags.limits);
    if (!asked) return asked.error();
    device = std::move(*asked);
    store.put(key, wire::encode(*device));
  }
  prepared.device = device->target;
  prepared.device_stamp = wire::encode(*device) + drivers_stamp();
  return {};
}

CompileRequest make_opencl_request(const Job& job, const Prepared& prepared) {
  const Assembly& assembly = prepared.assembly;
  return {.backend = Backend::opencl,
          .compiler = prepared.device,
          .main = {job.main.name, opencl_preamble(assembly, job.main.name) + assembly.outputs.front().text},
          .headers = assembly.headers,
          .options = opencl_options(job.flags),
          .format = Format::opencl,
          .relocatable = job.flags.relocatable};
}

void align_opencl_log(std::vector<LogEntry>& entries, const Prepared& prepared) {
  const auto preamble_lines =
      static_cast<uint32_t>(std::ranges::count(opencl_preamble(prepared.assembly, {}), '\n'));
  for (LogEntry& entry : entries) {
    align(entry, prepared, preamble_lines);
    std::vector<LogMessage> notes;
    for (LogMessage& note : entry.notes) {
      if (align(note, prepared, preamble_lines) || !note.text.starts_with("expanded from"))
        notes.push_back(std::move(note));
    }
    entry.notes = std::move(notes);
  }
  reword_opencl_log(entries);
}

void reword_opencl_log(std::vector<LogEntry>& entries) {
  std::erase_if(entries, [](const LogEntry& entry) {
    return !entry.known && (entry.text.starts_with("Error(s) while linking:") ||
                            entry.text.ends_with(" failed to link the program"));
  });
  for (LogEntry& entry : entries) {
    entry.text =
        replace_all(entry.text, "call to '_cl_", "call to '");  // Its names for the built-in functions.
    std::string_view rest = entry.text;
    if (!entry.known && consume(rest, "Cannot find symbol "))
      entry = {{concat("undefined reference to '", rest.substr(0, rest.find(' ')), "'")}};
  }
}

}  // namespace glyphcc
