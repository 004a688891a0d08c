#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "analysis/memory/buffer.h"
#include "analysis/shapes/shapes.h"

namespace proglint {

/// Half of what 64 bits hold, which leaves room to align and to add a size to an offset.
inline constexpr std::int64_t kMaxTotalBytes = std::int64_t{1} << 62U;

struct SizedTensor {
  VarId var;
  /// The largest value that it holds.
  const shapes::Tensor* value = nullptr;
  /// Its size depends on the data, and is an upper bound.
  bool bounded = false;
  /// More than one where a loop keeps a copy from each iteration.
  std::int64_t copies = 1;
};

/// Tensors, or parameters, whose size is unknown for one reason.
struct UnknownGroup {
  UnknownSize why;
  /// The loop `why.op` keeps a copy of each from every iteration.
  bool keptByLoop = false;
  std::vector<VarId> vars;
};

/// What one run holds in memory, with the given inputs. A size that depends on the data counts at
/// its upper bound. What has none is in `unknown` and in no figure.
struct MemoryUsage {
 private:
  /// Null where the bindings change nothing, and the program's own shapes serve.
  std::shared_ptr<const Shapes> bound_;

 public:
  /// `facts` must outlive this.
  explicit MemoryUsage(Facts& facts, const ShapeBindings& bindings = {.batch = 1});

  [[nodiscard]] std::int64_t peakBytes() const { return aliveBytes[peakStep]; }
  [[nodiscard]] std::int64_t neededBytes() const { return parameterBytes + peakBytes(); }
  [[nodiscard]] std::size_t unknownCount() const;
  [[nodiscard]] std::size_t boundedCount() const;
  /// The first op that cannot run with these inputs, or null.
  [[nodiscard]] const ShapeProblem* fault() const;
  /// All has a size or a bound, and every op can run.
  [[nodiscard]] bool isComplete() const {
    return unknown.empty() && !overflows && fault() == nullptr;
  }
  /// What no run's parameters and tensors exceed.
  [[nodiscard]] std::optional<std::int64_t> upperBoundBytes() const {
    return isComplete() ? std::optional(neededBytes()) : std::nullopt;
  }
  /// The shapes that the figures rest on.
  [[nodiscard]] const Shapes& largestShapes() const { return bounds ? *bounds : shapes; }

  const Shapes& shapes;
  /// Only where `shapes` leaves a size to the data.
  std::optional<Shapes> bounds;
  /// All but the parameters. The two lists run in parallel; steps are those of ExecutionOrder.
  std::vector<SizedTensor> tensors;
  std::vector<Buffer> buffers;
  /// In the order in which their first tensors appear.
  std::vector<UnknownGroup> unknown;
  /// A size, or the sum of all, is above kMaxTotalBytes. The figures then mean nothing.
  bool overflows = false;

  /// Everything persistable, with the optimizer's state.
  std::int64_t parameterBytes = 0;
  std::int64_t optimizerStateBytes = 0;
  std::int64_t gradientBytes = 0;
  /// The sum of `buffers`.
  std::int64_t totalBytes = 0;
  /// For each step; never empty.
  std::vector<std::int64_t> aliveBytes;
  /// The first of the highest.
  std::uint32_t peakStep = 0;
};

}  // namespace proglint
