#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "analysis/shapes/call.h"
#include "semantics/control_flow.h"

namespace proglint::shapes {

/// Walks a program in the order in which it runs, and fills in a Shapes.
class Engine {
 public:
  Engine(Facts& known, const ShapeBindings& bindings, Shapes& shapes);
  void run();

  /// What the variable holds now.
  const Tensor& valueOf(VarId var);
  void setResult(const Op& op, std::size_t position, const Tensor& result);
  void assign(VarId var, const Tensor* value);
  const Tensor* keep(const Tensor& tensor);
  Tensor listOf(std::span<const Tensor> members, bool trusted);
  Arena& arena() { return shapes_.arena_; }

  [[nodiscard]] bool isInput(VarId var) const { return isInput_[var]; }
  void record(ShapeProblem problem);
  /// Whether `dim` hangs on an input dimension that no op has fixed yet, and no branch guards.
  [[nodiscard]] bool isFreeInputDim(const Op& op, Dim dim) const;
  void recordBaked(const Op& op, VarId operand, Dim dim, std::string message);

  Facts& facts;
  const Program& program;
  std::vector<Tensor> scratch;

 private:
  using Control = void (Engine::*)(const Op&);
  /// How the ops of one type are run. With neither, their results are the declared ones.
  struct Handler {
    OpFamily family;
    Control control = nullptr;
  };
  /// A variable with what it held before a write.
  using Overwritten = std::pair<VarId, const Tensor*>;

  // engine.cpp
  void runBlock(BlockId block);
  void runOp(const Op& op);
  void commitResults(const Op& op, Cause cause);

  // declarations.cpp
  void findInputs();
  void bindParameters();
  void bindInput(VarId var, bool trusted);
  Tensor declared(const Type& type, Origin origin, std::uint64_t salt);
  const Tensor* startingValue(VarId var);
  void runInput(const Op& op);

  // control_flow.cpp
  static Control findControl(const Op& op);
  [[nodiscard]] bool mayEnter(const Op& op, std::size_t position) const;
  std::optional<bool> truthOf(VarId condition);
  void checkCondition(const Op& op, VarId condition);
  bool joinWritesSince(const Op& op, std::size_t mark);
  void passThrough(const Op& op);
  void runConditionalBlock(const Op& op);
  void runGradientBlock(const Op& op);
  void runOtherBlocks(const Op& op);
  void runSelectInput(const Op& op);
  void runIf(const Op& op);
  void runRegion(const Op& op);
  void runBranch(BlockId block, VarId condition);
  void checkScopes(const Op& op, std::string_view slot);

  // loops.cpp
  void runLoopBlock(const Op& op);
  void runWhile(const Op& op);
  void checkCarriedTypes(const Op& op);
  void checkYieldedTypes(const Op& op, const Loop& loop);
  void tryTwoIterations(const Op& op, const Loop& loop);
  bool carryChangedShapes(const Loop& loop, std::size_t mark);

  // stacks.cpp
  void runStackCreate(const Op& op);
  void runPush(const Op& op);
  void runPop(const Op& op);
  VarId stackOf(const Op& op);

  const ShapeBindings& bindings_;
  Shapes& shapes_;
  std::vector<Handler> handlers_;
  /// Kept only inside sub-blocks, whose writes may or may not happen.
  std::vector<Overwritten> trail_;
  IdMap<OpId, bool> faulty_;
  IdMap<VarId, bool> blamed_;
  IdMap<VarId, bool> isInput_;
  /// For each of PIR's stacks, what is pushed on it.
  std::map<VarId, Tensor> pushed_;
  std::vector<bool> fixedInputDims_;
  std::size_t depth_ = 0;
  /// Above zero where what is computed may not be what happens.
  std::size_t doubt_ = 0;
  /// Above zero in a branch that only some sizes of the inputs take.
  std::size_t sizeGuards_ = 0;
  /// Above zero inside a loop.
  std::size_t loops_ = 0;
  /// While a loop's first iteration is tried: what must hold if it is to go on.
  std::vector<std::pair<VarId, bool>> assumed_;
  /// While its second iteration is tried.
  OpId repeatedLoop_;
  /// Ops that may still be run, so that nested loops cannot take exponential time.
  std::int64_t budget_ = 0;
};

inline Origin variesAt(const Op& op) { return Origin(Cause::Varies, op.id.index()); }

/// The values that are known to be true or false if `condition` is true.
std::vector<std::pair<VarId, bool>> impliedTruths(Facts& facts, VarId condition);

/// What holds for both. Where they differ, the result is unknown with that origin and salt.
Tensor joined(Arena& arena, const Tensor& first, const Tensor& second, Origin origin,
              std::uint64_t salt);
/// Whether they say the same.
bool sameFacts(const Tensor& first, const Tensor& second);

}  // namespace proglint::shapes
