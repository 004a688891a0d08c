#include "analysis/memory/usage.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "analysis/deletion/eager_deletion.h"
#include "analysis/memory/tensor_sizes.h"
#include "analysis/memory/training_tensors.h"
#include "semantics/execution_order.h"
#include "semantics/parameters.h"
#include "support/checked.h"

namespace proglint {
namespace {

class UsageTally {
 public:
  UsageTally(Facts& facts, const ShapeBindings& bindings, MemoryUsage& usage)
      : facts_(facts),
        bindings_(bindings),
        usage_(usage),
        training_(facts.get<TrainingTensors>()),
        sizes_(tensorSizes(facts, usage.shapes)) {}

  void addParameter(VarId var, const Type& declared) {
    TensorSize size = sizes_[var];
    // Weights are loaded as declared, whether or not the op that writes them is understood.
    if (const auto bytes = byteSize(declared)) size = {.bytes = std::max(*bytes, size.bytes)};
    if (hangsOnData(size)) size = boundOf(var);
    if (!admit(var, size)) return;
    usage_.parameterBytes += size.bytes;
    if (training_.isOptimizerState[var]) usage_.optimizerStateBytes += size.bytes;
  }

  void addTensor(const Lifetime& life) {
    SizedTensor tensor{.var = life.var};
    TensorSize size = sizes_[life.var];
    if (size.largest == nullptr && !size.unknown) return;
    tensor.bounded = life.keptByLoop || hangsOnData(size);
    if (tensor.bounded) size = boundOf(life.var);
    if (size.largest == nullptr && !size.unknown) return;
    if (life.keptByLoop) {
      const auto runs =
          usage_.largestShapes().runs(facts_.program[life.keptByLoop].subBlocks.front());
      if (!runs)
        return addUnknown(life.var, {.cause = shapes::Cause::Varies, .op = life.keptByLoop}, true);
      tensor.copies = *runs;
      size.bytes = checkedMultiply(size.bytes, *runs).value_or(kMaxTotalBytes + 1);
    }
    if (!admit(life.var, size)) return;
    tensor.value = size.largest;
    usage_.tensors.push_back(tensor);
    usage_.buffers.push_back({life.first, life.last, size.bytes});
    usage_.totalBytes += size.bytes;
  }

 private:
  static bool hangsOnData(const TensorSize& size) {
    return size.unknown && (size.unknown->cause == shapes::Cause::Data ||
                            size.unknown->cause == shapes::Cause::Varies);
  }

  const TensorSize& boundOf(VarId var) {
    if (!usage_.bounds)
      bounds_ =
          tensorSizes(facts_, usage_.bounds.emplace(facts_, bindings_, Shapes::Seek::Largest));
    return bounds_[var];
  }

  /// Whether the size can be counted. If not, the reason is recorded.
  bool admit(VarId var, const TensorSize& size) {
    const std::int64_t room = kMaxTotalBytes - usage_.parameterBytes - usage_.totalBytes;
    if (size.bytes > room || (size.unknown && size.unknown->cause == shapes::Cause::Overflow)) {
      usage_.overflows = true;
      return false;
    }
    if (size.unknown) {
      addUnknown(var, *size.unknown, false);
      return false;
    }
    if (training_.isGradient[var]) usage_.gradientBytes += size.bytes;
    return true;
  }

  void addUnknown(VarId var, const UnknownSize& why, bool keptByLoop) {
    const auto [entry, isNew] =
        groups_.try_emplace({why.cause, why.input, why.op, keptByLoop}, usage_.unknown.size());
    if (isNew) usage_.unknown.push_back({why, keptByLoop});
    usage_.unknown[entry->second].vars.push_back(var);
  }

  Facts& facts_;
  const ShapeBindings& bindings_;
  MemoryUsage& usage_;
  const TrainingTensors& training_;
  IdMap<VarId, TensorSize> sizes_;
  IdMap<VarId, TensorSize> bounds_;
  std::map<std::tuple<shapes::Cause, VarId, OpId, bool>, std::size_t> groups_;
};

bool changesSizes(Facts& facts, const ShapeBindings& bindings) {
  if (!bindings.inputs.empty() || !bindings.parameters.empty()) return true;
  return bindings.batch && std::ranges::any_of(facts.get<Shapes>().inputs(), [&](VarId input) {
           const auto dims = facts.program[input].type.dims;
           return !dims.empty() && dims.front() < 0;
         });
}

}  // namespace

MemoryUsage::MemoryUsage(Facts& facts, const ShapeBindings& bindings)
    : bound_(changesSizes(facts, bindings) ? std::make_shared<const Shapes>(facts, bindings)
                                           : nullptr),
      shapes(bound_ ? *bound_ : facts.get<Shapes>()) {
  UsageTally tally(facts, bindings, *this);
  for (const Lifetime& life : facts.get<Lifetimes>().all()) tally.addTensor(life);
  const auto& deletion = facts.get<EagerDeletion>();
  for (const Parameter& parameter : facts.get<Parameters>().all) {
    const Type& type = facts.program[parameter.var].type;
    if (deletion.fate(parameter.var) == Fate::Persistable && type.holdsTensors())
      tally.addParameter(parameter.var, type);
  }
  aliveBytes =
      bytesAlive(buffers, std::max<std::size_t>(1, facts.get<ExecutionOrder>().ops().size()));
  peakStep = static_cast<std::uint32_t>(std::ranges::max_element(aliveBytes) - aliveBytes.begin());
}

std::size_t MemoryUsage::unknownCount() const {
  std::size_t count = 0;
  for (const UnknownGroup& group : unknown) count += group.vars.size();
  return count;
}

std::size_t MemoryUsage::boundedCount() const {
  return std::ranges::count(tensors, true, &SizedTensor::bounded);
}

const ShapeProblem* MemoryUsage::fault() const {
  const auto found =
      std::ranges::find(shapes.problems(), ShapeProblem::Kind::Shape, &ShapeProblem::kind);
  return found == shapes.problems().end() ? nullptr : &*found;
}

}  // namespace proglint
