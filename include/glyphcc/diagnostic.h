#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <glyphcc/export.h>

namespace glyphcc {

enum class Severity { note, remark, warning, error };

/// A stretch of one line of the user's text. Lines and columns count from 1; 0 is "not known".
struct Place {
  std::string file;  ///< After `#line`. Empty where a message is about no file.
  uint32_t line = 0;
  uint32_t column = 0;      ///< In bytes of the line as UTF-8, whatever the file's encoding.
  uint32_t end_column = 0;  ///< Just past the stretch.
  uint32_t utf16_column = 0;
  uint32_t utf16_end_column = 0;

  /// Where the text really is; this differs from `file` and `line` only after a `#line`.
  std::string physical_file;
  uint32_t physical_line = 0;

  /// The line as UTF-8, or the part around the stretch if the line is long.
  std::string excerpt;
  uint32_t excerpt_column = 1;  ///< The column of the excerpt's first byte.
  bool excerpt_continues = false;

  bool operator==(const Place&) const = default;
};

/// Replaces the text at `place`.
struct FixIt {
  Place place;
  std::string replacement;

  bool operator==(const FixIt&) const = default;
};

struct Note {
  Place place;
  std::string message;

  bool operator==(const Note&) const = default;
};

/// What glyphcc or the compiler has to say, at the user's own place and in the user's own spelling.
struct Diagnostic {
  Severity severity = Severity::error;
  std::string name;  ///< As `-W` flags have it: `confusable`, `cuda-177`. Empty for most compiler errors.
  std::string message;
  Place place;
  std::vector<FixIt> fixes;  ///< Together they are one repair.
  bool fix_is_certain = false;
  std::vector<Note> notes;
  std::vector<Place> included_from;  ///< From the main file inwards.

  bool operator==(const Diagnostic&) const = default;
};

/// The diagnostic as the command line prints it, without colour.
GLYPHCC_API std::string to_string(const Diagnostic& diagnostic);

}  // namespace glyphcc
