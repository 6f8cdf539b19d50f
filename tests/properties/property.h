// RapidCheck behind one function, so that its templates are compiled once.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "properties/programs.h"

namespace glyphcc::test {

/// Nothing if the case does not apply, and is not to be counted. Else what is wrong, which is empty
/// if the property holds.
using Complaint = std::optional<std::string>;

/// Fails the test with the smallest counterexample that it finds in `cases` cases that apply.
///
/// The seed is fixed. `GLYPHCC_TEST_SEED` and `GLYPHCC_TEST_CASES` set both for a long run.
void for_all(int cases, const std::function<Complaint(const Genes&)>& property);

}  // namespace glyphcc::test
