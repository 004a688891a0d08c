#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ir/program.h"
#include "ops/release.h"
#include "semantics/options.h"

namespace proglint {

/// A program with what has been worked out about it. For one thread.
class Facts {
 public:
  /// `loaded` must outlive this. `file` is where it came from, or empty.
  explicit Facts(const Program& loaded, AnalysisOptions chosen = {}, std::string file = {});
  explicit Facts(Program&&, AnalysisOptions = {}, std::string = {}) = delete;

  /// The result of an analysis, which is any class that can be made from `Facts&`. It runs on
  /// first use, and once.
  template <class Analysis>
  const Analysis& get() {
    for (const auto& [key, result] : results_) {
      if (key == &keyOf<Analysis>) return *static_cast<const Analysis*>(result.get());
    }
    const auto result = std::make_shared<const Analysis>(*this);
    results_.emplace_back(&keyOf<Analysis>, result);
    return *result;
  }

  /// Null if the chosen release has no such op.
  [[nodiscard]] const OpSchema* schema(const Op& op) const {
    const auto& found = schemas_[op.typeIndex];
    return found ? &*found : nullptr;
  }

  const Program& program;
  const AnalysisOptions options;
  const std::string path;
  /// The ops and behaviour that apply.
  const OpSet opSet;

 private:
  /// Its address tells one analysis from another.
  template <class Analysis>
  static inline char keyOf = 0;

  std::vector<std::optional<OpSchema>> schemas_;
  std::vector<std::pair<const char*, std::shared_ptr<const void>>> results_;
};

}  // namespace proglint
