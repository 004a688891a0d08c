#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "edit/export/destination.h"
#include "edit/export/plan.h"
#include "edit/export/weights_transfer.h"
#include "edit/fixes/fixer.h"

namespace proglint {

/// All that `fix` would write.
struct ExportPlan {
  PlannedFile program;
  WeightsPlan beside;
};

/// Adds the weights and the sidecars to a fixed program, whose bytes it takes. Throws UsageError
/// where writing them would lose something or break a model.
ExportPlan planExport(const SourceProgram& source, const std::filesystem::path& input,
                      const Destination& to, const WeightsTransfer& weights, FixedProgram& fixed);

}  // namespace proglint
