#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/shapes/tensor.h"
#include "semantics/facts.h"

namespace proglint {

/// One way through a program. Loops whose conditions are known are run iteration by iteration, and
/// nothing is blamed on what hangs on any other condition.
struct ProgramPath {
  /// A condition that is taken to be `holds`, or none.
  VarId condition;
  bool holds = false;
};

/// Sizes for the dynamic dimensions of a model's inputs.
struct ShapeBindings {
  /// By `Variable::displayName`. They replace the declared dims unchecked; a negative one stays
  /// dynamic.
  std::vector<std::pair<std::string, std::vector<std::int64_t>>> inputs;
  /// For the first dimension of an input, where it is still dynamic.
  std::optional<std::int64_t> batch;
  /// What parameters hold in place of their declared types. Without an entry here, nothing is
  /// blamed on a parameter that the weights file stores otherwise than it is declared.
  std::vector<std::pair<VarId, Type>> parameters;
  /// With one, only `Shapes::problems` is of use: the results hold for the last iteration alone.
  std::optional<ProgramPath> path;
};

/// Why a size is not known.
struct UnknownSize {
  shapes::Cause cause = shapes::Cause::Undescribed;
  /// For Cause::Input, the dimension to bind. Of several, the first.
  VarId input;
  std::size_t axis = 0;
  /// For the other causes, the op where it became unknown, if there is one.
  OpId op;
};

struct ShapeProblem {
  enum class Kind : std::uint8_t {
    Shape,      ///< Operands that cannot fit.
    DataType,   ///< Operand types that the op refuses.
    Attribute,  ///< An attribute's value that the op refuses.
    Baked,      ///< The op fixes a dynamic dimension of an input.
    Unwritten,  ///< On a path: an operand holds nothing yet.
    Endless,    ///< On a path: the loop never ends.
  };

  Kind kind = Kind::Shape;
  OpId op;
  /// The operand most likely at fault, or none.
  VarId var;
  /// For Kind::Attribute. In PIR it may name an operand that holds a constant.
  std::string_view attribute;
  /// One line that starts with the op's type.
  std::string message;
  /// For Kind::Baked, the dimension.
  UnknownSize fixed;
  /// Paddle runs the op if the caller feeds `var` with another type than is declared.
  bool unlessFedOtherwise = false;
};

/// The data type, shape and small constant value of everything that ops write.
class Shapes {
 public:
  /// With `Largest`, each result and variable is the largest that any data can make it, in any
  /// branch or iteration. A size is then unknown only if it has no bound, and contents and
  /// problems mean nothing.
  enum class Seek : std::uint8_t { Certain, Largest };

  explicit Shapes(Facts& facts, const ShapeBindings& bindings = {}, Seek seek = Seek::Certain);

  /// What `op` writes to `op.writes[position]`. In a loop it holds for every iteration.
  [[nodiscard]] const shapes::Tensor& result(const Op& op, std::size_t position) const {
    return *results_[firstResult_[op.id] + position];
  }

  /// What a variable holds when the program ends: its last value, or else what it started with.
  /// This is the way to parameters, to inputs with no feed op and to block arguments.
  [[nodiscard]] const shapes::Tensor& of(VarId var) const { return *values_[var]; }

  /// False for a block that nothing runs, or whose condition is false with these bindings. Its
  /// results are the declared ones.
  [[nodiscard]] bool reaches(BlockId block) const { return reached_[block]; }

  /// With Seek::Largest, the most times that the block runs in all. Nothing if that has no bound.
  [[nodiscard]] std::optional<std::int64_t> runs(BlockId block) const { return runs_[block]; }
  /// With Seek::Largest, whether a loop was left for having too many iterations to go through.
  [[nodiscard]] bool ranOutOfSteps() const { return ranOutOfSteps_; }

  /// What bindings apply to: the fed variables, or with no feed op, those that nothing writes.
  [[nodiscard]] const std::vector<VarId>& inputs() const { return inputs_; }
  /// What one of them holds when it is fed. An op may write to it later.
  [[nodiscard]] const shapes::Tensor& fed(VarId input) const { return *fed_.at(input); }

  /// `dim` must not be known.
  [[nodiscard]] UnknownSize why(shapes::Dim dim) const;
  /// For a tensor with no `bytes()`: of its causes, the one that is hardest to remove.
  [[nodiscard]] UnknownSize why(const shapes::Tensor& tensor) const;

  /// At most one an op, and none that follows from another.
  [[nodiscard]] const std::vector<ShapeProblem>& problems() const { return problems_; }

 private:
  friend class shapes::Engine;

  Arena arena_;
  IdMap<OpId, std::size_t> firstResult_;
  std::vector<const shapes::Tensor*> results_;
  IdMap<VarId, const shapes::Tensor*> values_;
  IdMap<BlockId, bool> reached_;
  IdMap<BlockId, std::optional<std::int64_t>> runs_;
  bool ranOutOfSteps_ = false;
  std::vector<VarId> inputs_;
  std::map<VarId, const shapes::Tensor*> fed_;
  std::vector<UnknownSize> inputDims_;
  std::vector<ShapeProblem> problems_;
};

}  // namespace proglint
