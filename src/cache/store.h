// The key-value store on disk that holds cached results and precompiled headers.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <glyphcc/result.h>

#include "base/wire.h"
#include "os/scratch.h"

namespace glyphcc {

/// A folder of values by key, which any number of processes may share.
///
/// An entry is the digest of its key and value, then the value. It is written under another name and
/// renamed, so a reader sees all of it or none. Whatever goes wrong is a miss, never an error. Once
/// the folder outgrows `GLYPHCC_CACHE_SIZE`, the entries used longest ago are removed.
class Store {
 public:
  /// Only compiles belong in the counts of hits and misses.
  enum class Counting { on, off };

  /// With an empty `folder`, every `get` misses.
  explicit Store(std::string_view folder, Counting counting = Counting::on);

  /// A value that `is_current` turns down is a miss.
  [[nodiscard]] std::optional<std::string> get(
      std::string_view key, const std::function<bool(std::string_view)>& is_current = {}) const;

  /// For a value that was stored in `wire`'s encoding.
  template <class T>
  [[nodiscard]] std::optional<T> get_as(std::string_view key) const {
    return wire::decode<T>(get(key).value_or(""));
  }

  /// False if it was not stored.
  // NOLINTNEXTLINE(modernize-use-nodiscard): Few need to know.
  bool put(std::string_view key, std::string_view value) const;

  /// Makes the folder if it is missing. False if it cannot be used.
  [[nodiscard]] bool create() const;

  // A key may also have a file, for what another program writes and reads. Its checksum is the caller's
  // affair.

  /// The folder in which to write the file of `key`. Nothing while another has it.
  [[nodiscard]] std::optional<ScratchFolder> draft(std::string_view key) const;

  /// Moves the finished file at `path` in.
  [[nodiscard]] bool put_file(std::string_view key, const std::string& path) const;

  /// Its path, whether or not it is there. It counts as used.
  [[nodiscard]] std::string file_of(std::string_view key) const;

  /// Removes the value and the file.
  void remove(std::string_view key) const;

  /// The path of a folder for a few small files, which only `clear` removes. Empty if the store cannot be
  /// used.
  [[nodiscard]] std::string folder_of(std::string_view key) const;

  /// Counts a compile whose result cannot be stored.
  void count_bypass() const;

  /// Counts a precompiled header that was used, or made. Each takes the time that this saved, or cost.
  void count_header_hit(int64_t milliseconds) const;
  void count_header_miss(int64_t milliseconds) const;

  struct Stats {
    uint64_t entries = 0, bytes = 0, limit = 0;
    uint64_t hits = 0, misses = 0, bypassed = 0;
    uint64_t header_hits = 0, header_misses = 0;
    int64_t milliseconds_saved = 0;
  };
  [[nodiscard]] Stats stats() const;

  /// Removes the entries and the counts, and nothing else that the folder may hold.
  Result<> clear() const;

 private:
  [[nodiscard]] bool is_private() const;
  [[nodiscard]] std::string path_of(std::string_view key) const;
  void count(std::string_view event) const;
  void prune() const;

  std::string folder_;
  Counting counting_;
};

}  // namespace glyphcc
