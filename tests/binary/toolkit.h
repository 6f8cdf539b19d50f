#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <ostream>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <glyphcc/archs.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

namespace glyphcc {

inline void PrintTo(const Arch& arch, std::ostream* out) { *out << arch.name(); }

namespace binary_test {

using Strings = std::vector<std::string>;

inline constexpr std::string_view one_kernel = R"(extern "C" __global__ void k(float* x) { *x = 1; })";

/// A kernel in the form that `fatbinary` leaves as it is: no comments and no indentation.
inline std::string plain_ptx(const std::string& target) {
  return ".version 8.8\n.target " + target + "\n.address_size 64\n.visible .entry k()\n{\nret;\n}\n";
}

inline std::string read_file(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

inline Arch arch(std::string_view name) { return *Arch::parse(name); }

/// The error's message, or nothing.
template <class T>
std::string error_of(const Result<T>& result) {
  return result ? "" : result.error().message;
}

/// The names of the entries; or the error's message, so that a failed comparison shows it.
inline Strings arch_names(std::string_view bytes) {
  const auto archs = TargetArchs::read(bytes);
  if (!archs) return {archs.error().message};
  Strings names;
  for (const Arch& entry : archs->entries()) names.push_back(entry.name());
  return names;
}

/// Runs the toolkit's programs in a folder that lasts for one test. A program that fails, fails the test.
class ToolkitTest : public testing::Test {
 protected:
  void SetUp() override { ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("glyphcc-binary", folder_)); }
  void TearDown() override { EXPECT_FALSE(llvm::sys::fs::remove_directories(folder_)); }

  [[nodiscard]] std::string path(const std::string& name) const { return std::string(folder_) + "/" + name; }

  /// Returns the file's path.
  std::string write(const std::string& name, std::string_view bytes) {
    std::ofstream(path(name), std::ios::binary) << bytes;
    return path(name);
  }

  /// Returns standard output.
  std::string run(const std::string& program, const Strings& arguments) {
    std::vector<llvm::StringRef> command{program};
    command.insert(command.end(), arguments.begin(), arguments.end());
    const std::string out = write("stdout", "");
    const std::string err = write("stderr", "");
    const int status = llvm::sys::ExecuteAndWait(program, command, std::nullopt, {"", out, err}, 120);
    EXPECT_EQ(status, 0) << program << ": " << read_file(err);
    return read_file(out);
  }

  /// The path of a program that lies beside nvcc.
  static std::string tool(const std::string& name) {
    return std::filesystem::canonical(GLYPHCC_TEST_NVCC).replace_filename(name);
  }

  /// Runs nvcc to make `output`, and returns that file's bytes.
  std::string nvcc(const std::string& output, Strings arguments) {
    arguments.insert(arguments.end(), {"-o", path(output)});
    run(GLYPHCC_TEST_NVCC, arguments);
    return read_file(path(output));
  }

  std::string compile(const std::string& output, Strings options, std::string_view source = one_kernel) {
    options.push_back(write("k.cu", source));
    return nvcc(output, options);
  }

  /// Much quicker than `compile`.
  std::string assemble(const std::string& target) {
    return nvcc(target + ".cubin", {"-cubin", "-arch=" + target, write("k.ptx", plain_ptx(target))});
  }

 private:
  llvm::SmallString<128> folder_;
};

}  // namespace binary_test
}  // namespace glyphcc
