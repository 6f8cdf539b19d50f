#include "properties/property.h"

#include <iostream>
#include <sstream>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "os/paths.h"

namespace glyphcc::test {

void for_all(int cases, const std::function<Complaint(const Genes&)>& property) {
  // RapidCheck's own lists start empty, which here would give the same few trivial programs.
  const auto line = rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::vector<uint8_t>>());
  const auto genes = rc::gen::nonEmpty(rc::gen::resize(6, rc::gen::container<Genes>(line)));
  rc::detail::TestParams parameters;
  parameters.seed = to_number(environment("GLYPHCC_TEST_SEED")).value_or(1);
  parameters.maxSuccess = static_cast<int>(to_number(environment("GLYPHCC_TEST_CASES")).value_or(cases));

  std::string latest;        // Shrinking ends at the last case that failed.
  int shrinks_left = cases;  // A property with few cases is one whose cases are slow.
  const auto result = rc::detail::checkTestable(
      [&] {
        const Genes drawn = *genes;
        if (!latest.empty() && --shrinks_left < 0) return true;
        const Complaint complaint = property(drawn);
        RC_PRE(complaint.has_value());
        if (!complaint->empty()) latest = *complaint;
        return complaint->empty();
      },
      rc::detail::TestMetadata{}, parameters);
  std::ostringstream summary;
  rc::detail::printResultMessage(result, summary);
  if (result.is<rc::detail::SuccessResult>()) {
    std::cout << summary.str() << '\n';
  } else {
    ADD_FAILURE() << split(summary.str(), '\n').front() << ", with seed " << parameters.seed << ":\n"
                  << latest;
  }
}

}  // namespace glyphcc::test
