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
  Engine(Facts& known, const ShapeBindings& bindings, Shapes::Seek seek, Shapes& shapes);
  void run();

  /// What the variable holds now.
  const Tensor& valueOf(VarId var);
  void setResult(const Op& op, std::size_t position, const Tensor& result);
  void assign(VarId var, const Tensor* value);
  const Tensor* keep(const Tensor& tensor);
  Tensor listOf(std::span<const Tensor> members, bool trusted);
  /// False once the members of busy lists have been gone through too often.
  bool mayGoThrough(const Op& op, const Tensor& list);
  Arena& arena() { return shapes_.arena_; }

  [[nodiscard]] bool isInput(VarId var) const { return isInput_[var]; }
  [[nodiscard]] bool followsPath() const { return bindings_.path.has_value(); }
  void record(ShapeProblem problem);
  /// Whether `dim` hangs on an input dimension that no op has fixed yet, and no branch guards.
  [[nodiscard]] bool isFreeInputDim(const Op& op, Dim dim) const;
  void recordBaked(const Op& op, VarId operand, Dim dim, std::string message);

  /// What holds for both of two values that meet at `op`.
  Tensor join(const Op& op, const Tensor& first, const Tensor& second, std::uint64_t salt);
  /// Gives a result's elements the bound of the operands that they come from, and follows them
  /// one by one if they are few.
  void boundContents(Call& call, Tensor& result, bool isFirstResult);
  /// `dim` as a tensor's dimension: never negative, and within `--max-dim` if only that bounds it.
  [[nodiscard]] Dim asDimension(Dim dim) const;
  /// Keeps the unknowns of one iteration apart from those of another.
  [[nodiscard]] std::uint64_t iterationSalt() const { return iterations_ << 32U; }

  Facts& facts;
  const Program& program;
  const bool seeksLargest;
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
  using Values = std::map<VarId, const Tensor*>;

  /// How many ops may be run to go through the iterations of loops.
  static constexpr std::int64_t kIterationSteps = 1'000'000;

  // engine.cpp
  void runBlock(BlockId block);
  void runOp(const Op& op);
  void chargeForException();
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
  std::span<const Overwritten> firstWritesSince(std::size_t mark);
  bool joinWritesSince(const Op& op, std::size_t mark);
  void passThrough(const Op& op);
  void runConditionalBlock(const Op& op);
  void runGradientBlock(const Op& op);
  void runOtherBlocks(const Op& op);
  void runSelectInput(const Op& op);
  void runIf(const Op& op);
  void runRegion(const Op& op);
  std::vector<Tensor> runBranch(BlockId block, VarId condition, bool holds = true);
  void checkScopes(const Op& op, std::string_view slot);

  // loops.cpp
  void runLoopBlock(const Op& op);
  void runWhile(const Op& op);
  void checkCarriedTypes(const Op& op);
  void checkYieldedTypes(const Op& op, const Loop& loop);
  void tryTwoIterations(const Op& op, const Loop& loop);
  bool carryChangedShapes(const Loop& loop, std::size_t mark);

  // iterations.cpp
  bool followIterations(const Op& op, const Loop& loop);
  void runIteration(const Op& op, const Loop& loop);
  void joinInto(Values& values, const Op& op, VarId var);

  // bounds.cpp
  void countRun(BlockId block);
  void noteComparison(const Op& op);
  void noteLargest(const Op& op, std::size_t position, const Tensor* value);
  const Tensor* underLimits(const Tensor* value);
  const Tensor* atItsBounds(const Tensor* value);
  void settleAtBounds();

  // paths.cpp
  void checkOperandsOnPath(const Op& op);
  bool runKnownIterations(const Op& op, const Loop& loop);
  [[nodiscard]] std::size_t doubtUnless(bool known) const {
    return followsPath() && !known ? 1 : 0;
  }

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
  /// What the path takes to hold; or, while a loop's first iteration is tried, what must hold if
  /// it is to go on.
  std::vector<std::pair<VarId, bool>> assumed_;
  /// While a loop's iterations are run one by one: it, and which of them this is, from 1.
  std::pair<OpId, std::size_t> iteration_;
  std::uint64_t iterations_ = 0;
  /// Ops that may still be run, so that nested loops cannot take exponential time.
  std::int64_t budget_ = 0;
  /// Members of busy lists that may still be gone through again.
  std::int64_t memberBudget_ = budget_ / 2;

  // These are for Seek::Largest.
  /// Parallel to the results.
  std::vector<const Tensor*> largest_;
  /// Unknowns with the tighter bounds that hold in the branches now being run.
  std::vector<Dim> limits_;
  /// Above zero in a block whose runs are not gone through one by one.
  std::size_t uncounted_ = 0;
  /// How often an op has compared numbers that are followed, which is how a loop's end shows.
  std::uint64_t comparisons_ = 0;
  /// The part of `budget_` that iterations leave to the rest.
  std::int64_t reserve_ = 0;
};

/// The values that are known to be true or false if `condition` is as `holds` says.
std::vector<std::pair<VarId, bool>> impliedTruths(Facts& facts, VarId condition, bool holds = true);
/// Bounded unknowns that the same shows to have a lower limit, each with that as its bound.
std::vector<Dim> impliedLimits(Engine& engine, VarId condition, bool holds);

/// The bound of all its elements, or -1 if there is none or one may be negative.
std::int64_t mostElementOf(const Tensor& tensor);
/// Whether they say the same.
bool sameFacts(const Tensor& first, const Tensor& second);

}  // namespace proglint::shapes
