#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ir/model.h"
#include "ops/release.h"
#include "semantics/options.h"

namespace proglint {

/// A model with what has been worked out about it. For one thread.
class Facts {
 public:
  /// `model` must outlive this.
  explicit Facts(const Model& model, AnalysisOptions chosen = {});
  /// A program on its own, with no file and no weights. It must outlive this too.
  explicit Facts(const Program& alone, AnalysisOptions chosen = {});
  explicit Facts(Model&&, AnalysisOptions = {}) = delete;
  explicit Facts(Program&&, AnalysisOptions = {}) = delete;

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
  [[nodiscard]] const OpSchema* schema(const Op& op) const { return schemas_[op.typeIndex]; }

  const Program& program;
  const AnalysisOptions options;
  /// These four are the model's.
  const std::string path;
  const WeightsLocation weights;
  const std::vector<SidecarFile> sidecars;
  const Archive* const archive;
  /// The ops and behaviour that apply.
  const OpSet opSet;

 private:
  Facts(const Program& loaded, AnalysisOptions chosen, const Model& files);

  /// Its address tells one analysis from another.
  template <class Analysis>
  static inline char keyOf = 0;

  std::vector<const OpSchema*> schemas_;
  std::vector<std::pair<const char*, std::shared_ptr<const void>>> results_;
};

}  // namespace proglint
