#pragma once

#include <memory>
#include <string>

namespace glyphcc {

/// A folder in which one process at a time writes a large file. It is removed on destruction or on an
/// interrupt. What a killed process leaves is removed by the next to claim it.
class Draft {
 public:
  /// Nothing if another holds the folder, or if it cannot be made.
  static std::unique_ptr<Draft> claim(const std::string& folder);

  Draft(std::string folder, int lock);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  /// A name that no other draft has, so that two writers cannot mix even where locks do not work.
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string folder_, path_;
  int lock_;
};

}  // namespace glyphcc
