// Holds what a compiler gave against what was expected.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "pipeline/pipeline.h"
#include "tools/verify/expectations.h"

namespace glyphcc {

/// A diagnostic or one of its notes, as expectations see it.
struct Seen {
  Severity severity = Severity::error;
  std::string text;  ///< As it is printed, with its name, and with `\n` for a newline.
  Place place;
  bool is_optional = false;  ///< No expectation need meet it.
};

struct Comparison {
  struct Miss {
    Expectation expectation;
    size_t count = 0;  ///< How often it was met.
  };
  std::vector<Miss> missed;
  std::vector<Seen> unexpected;
};

/// Each diagnostic serves one expectation. If any way of pairing them satisfies all, it is found,
/// whatever their order.
///
/// A note that glyphcc has added need not be expected.
Comparison compare(std::span<const Expectation> expectations, const Diagnosis& actual, std::string_view ptx);

/// One error for each difference, with what came in its place as a note.
std::vector<Diagnostic> describe(const Comparison& comparison, std::string_view ptx);

}  // namespace glyphcc
