#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "analysis/weights/weights.h"
#include "edit/export/destination.h"
#include "edit/export/plan.h"
#include "edit/fixes/fixer.h"

namespace proglint {

struct WeightsPlan {
  CompanionFiles files;
  /// The size of the weights that go with the input, and with the result.
  std::int64_t bytesBefore = 0;
  std::int64_t bytesAfter = 0;
  std::vector<std::string> notes;
};

/// Works out what must lie beside a fixed program so that it has its own weights, and no other
/// program loses any. It writes nothing. All members throw UsageError.
class WeightsTransfer {
 public:
  WeightsTransfer(Facts& input, const Destination& to);

  /// Why no record can be removed; empty if they can.
  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }

  /// The input's combined file or folder.
  [[nodiscard]] const std::filesystem::path& source() const { return source_; }
  /// The result's combined file; empty if it has none.
  [[nodiscard]] std::filesystem::path combinedTarget() const {
    return toOneFile_ ? target_ : std::filesystem::path();
  }

  [[nodiscard]] WeightsPlan plan(const NewNames& parameters) const;

 private:
  [[nodiscard]] std::filesystem::path chooseTarget() const;
  [[nodiscard]] std::string findOtherUser() const;
  [[nodiscard]] std::string findObstacle() const;
  void refuseUnsafeOutput() const;
  void planWithoutWeights(const NewNames& parameters) const;
  void refuseStaleNames() const;
  void planCombined(const NewNames& parameters, WeightsPlan& plan) const;
  void planInfoFile(const NewNames& parameters, WeightsPlan& plan) const;
  void planSeparate(const NewNames& parameters, WeightsPlan& plan) const;

  Facts& input_;
  const Weights& weights_;
  std::filesystem::path output_;
  std::filesystem::path folder_;
  /// The input's combined file or folder, and the result's.
  std::filesystem::path source_;
  std::filesystem::path target_;
  bool isPrefix_;
  bool toOneFile_ = false;
  /// The two are one.
  bool sameWeights_ = false;
  /// Another program that takes its weights from `target_`; empty if there is none.
  std::string otherUser_;
  std::string obstacle_;
};

}  // namespace proglint
