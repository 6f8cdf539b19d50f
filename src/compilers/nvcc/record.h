// What the host preprocessor has read, and where it has searched. glyphcc writes this in a session's folder
// while it stands in for the host compiler, and reads it when the run has ended.
#pragma once

#include "compilers/nvcc/session.h"

namespace glyphcc {

/// The options with which one call of the host compiler lists the files that it reads. If they are not used,
/// or the call does not get so far, the record is not whole.
Result<Arguments> recording_options(const Session& session);

/// Asks the compiler of `call` where it searches, unless the session knows already.
Result<> record_search(const Session& session, const Invocation& call, const Operand& source);

/// Its paths are as the compiler has written them.
struct Record {
  Strings read;
  Strings searched;
  Strings others;  ///< The programs that it runs, their settings, and the absent folders of its search.
  std::string nvcc_folder;  ///< Where nvcc has said that it is. What was started may be a script elsewhere.
  bool is_whole = false;
};

Record read_record(const Session& session);

}  // namespace glyphcc
