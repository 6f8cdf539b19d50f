// Finds the kernels of Python code. Python's own `ast` does that, in one process for any number of files; its
// code is in python/glyphcc/_reading.
#pragma once

#include <mutex>
#include <optional>

#include "os/process.h"
#include "os/scratch.h"

namespace glyphcc::python {

/// A source, with the offset in the file of each of its bytes, and of its end.
struct WrittenText {
  std::string name, text;
  std::vector<uint32_t> offsets;
};

/// A kernel's name that the program asks for.
struct WantedName {
  std::string name;
  uint32_t begin = 0, end = 0;
  bool needs_c_linkage = false;
};

/// Headers that may be missing here, and still be there when the program runs.
struct Absence {
  std::string prefix, reason;
};

struct Kernel {
  std::string compiler;            ///< A value of `--backend`, or "nvcc-device" where there is no host side.
  std::vector<WrittenText> files;  ///< Its source, and then the headers from memory.
  uint32_t call_begin = 0, call_end = 0;
  Strings flags;
  std::vector<WantedName> names;
  std::vector<Absence> absences;
  std::string obstacle;        ///< Why it gets only the Unicode checks.
  std::string reservation;     ///< Why a compile that passes does not count.
  bool may_be_fixed = false;   ///< It is one literal, with no fields.
  bool has_stand_ins = false;  ///< It will have <cmath> and its kin when it runs.
  std::string reserved;        ///< The characters that would need an escape where it is written.
};

struct CellLine {
  uint32_t offset = 0, cell = 0, line = 0;
};

struct Reading {
  std::string text;  ///< As UTF-8 with LF line ends. An editor's cells follow one another.
  std::vector<Kernel> kernels;
  std::vector<CellLine> cell_lines;  ///< For a notebook.
  std::string problem;               ///< Why some of it could not be read.
};

enum class Form : uint8_t { saved_script, edited_script, notebook, edited_cells };

/// Whether it has one of the words without which there is no kernel.
bool may_have_kernels(std::string_view text);

/// It is thread-safe.
class Reader {
 public:
  /// `parts` are the bytes of the file at `path`, or of each cell. An error means that no Python has
  /// answered.
  Result<Reading> read(Form form, const std::string& path, const Strings& parts, const Deadline& deadline);

 private:
  Result<> write_code();
  bool start();

  std::mutex mutex_;
  std::optional<ScratchFolder> code_;
  std::optional<Child> child_;
  Channel channel_;
};

}  // namespace glyphcc::python
