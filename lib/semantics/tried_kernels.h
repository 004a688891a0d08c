#pragma once

#include <vector>

#include "ops/needs.h"
#include "semantics/facts.h"

namespace proglint {

/// The KernelNeeds of a program's ops. They are empty for an op that was not tried, and in PIR.
class TriedKernels {
 public:
  explicit TriedKernels(Facts& facts) : byType_(facts.program.opTypes.size()) {
    if (facts.program.isPir()) return;
    for (std::size_t i = 0; i < byType_.size(); ++i) {
      auto needs = findKernelNeeds(facts.opSet.release(), facts.program.opTypes[i]);
      if (needs) byType_[i] = std::move(*needs);
    }
  }

  [[nodiscard]] const KernelNeeds& of(const Op& op) const { return byType_[op.typeIndex]; }

 private:
  std::vector<KernelNeeds> byType_;
};

}  // namespace proglint
