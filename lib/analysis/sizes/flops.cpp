#include "analysis/sizes/flops.h"

#include <initializer_list>
#include <map>

#include "ops/traits.h"
#include "semantics/operands.h"
#include "semantics/storage.h"
#include "support/text.h"

namespace proglint {
namespace {

using shapes::Dim;
using shapes::Tensor;
using Count = std::optional<Dim>;

/// Counts the multiplications of one op.
class Products {
 public:
  Products(Facts& facts, const Shapes& shapes, const Op& op)
      : facts_(facts), shapes_(shapes), op_(op) {}

  [[nodiscard]] Count count() const {
    if (!op_.is(Trait::MatrixProduct)) return ofConvolution();
    if (const auto equation = op_.text("equation")) return ofEinsum(*equation);
    if (const Tensor* keys = among({"K", "Key"})) return ofAttention(*keys);
    if (findSlotInEitherFormat(op_.inputs, "WeightList") != nullptr) return ofRecurrence();
    return ofMatrices();
  }

 private:
  /// The first of these operands that has dimensions.
  [[nodiscard]] const Tensor* among(std::initializer_list<std::string_view> names) const {
    for (const std::string_view name : names) {
      const VarId var = operand(op_, name);
      if (var && shapes_.of(var).ranked && shapes_.of(var).rank() > 0) return &shapes_.of(var);
    }
    return nullptr;
  }

  static Count timesElements(const Tensor* tensor, Dim each) {
    return tensor != nullptr && tensor->ranked ? Count(shapes::product(tensor->dims) * each)
                                               : std::nullopt;
  }

  /// A transposed convolution applies its filter once for each element of its input.
  [[nodiscard]] Count ofConvolution() const {
    const Tensor* filter = among({"Filter"});
    if (filter == nullptr) return std::nullopt;
    return timesElements(
        op_.is(Trait::TransposedConvolution) ? among({"Input", "X"}) : &shapes_.result(op_, 0),
        shapes::product(filter->dims.subspan(1)));
  }

  [[nodiscard]] Count ofMatrices() const {
    // The ops over sequences with a LoD, and the fused layers, have several products inside.
    const bool isPlain = op_.writes.size() == 1 || among({"Y"}) != nullptr;
    const Tensor* y = isPlain ? among({"Y", "W", "Vec", "Weight"}) : nullptr;
    if (y == nullptr) return std::nullopt;
    if (op_.attribute("weight_dtype") != nullptr) {
      const Tensor* x = among({"X"});
      return x != nullptr ? timesElements(&shapes_.result(op_, 0), x->dims.back()) : std::nullopt;
    }
    const bool transposed = op_.flag("trans_y") || op_.flag("transpose_y") ||
                            op_.flag("transpose_Y") || op_.flag("transpose_weight");
    return timesElements(&shapes_.result(op_, 0),
                         y->dims[y->rank() - (transposed || y->rank() == 1 ? 1 : 2)]);
  }

  /// Every matrix is applied once to each step of each sequence.
  [[nodiscard]] Count ofRecurrence() const {
    const Tensor* steps = among({"Input", "X"});
    const auto weights = facts_.get<Storage>().tensorsIn(op_.inputs, "WeightList");
    if (steps == nullptr || steps->rank() != 3 || weights.empty()) return std::nullopt;
    Dim each = 0;
    for (const VarId var : weights) {
      if (!var || !shapes_.of(var).ranked) return std::nullopt;
      if (shapes_.of(var).rank() == 2) each = each + shapes::product(shapes_.of(var).dims);
    }
    return steps->dims[0] * steps->dims[1] * each;
  }

  /// Queries times keys, and the scores times the values. All are [batch, length, heads, size].
  [[nodiscard]] Count ofAttention(const Tensor& keys) const {
    const Tensor* queries = among({"Q", "Query"});
    const Tensor* values = among({"V", "Value"});
    if (queries == nullptr || values == nullptr || queries->rank() != 4 || keys.rank() != 4)
      return std::nullopt;
    return shapes::product(queries->dims.first(3)) * keys.dims[1] *
           (keys.dims[3] + values->dims.back());
  }

  /// With two operands, one for each combination of the letters. Paddle splits longer equations.
  [[nodiscard]] Count ofEinsum(std::string_view equation) const {
    const auto& storage = facts_.get<Storage>();
    auto operands = storage.tensorsIn(op_.inputs, "Operands");
    if (operands.empty()) operands = storage.tensorsIn(op_.inputs, "X");
    const auto terms = split(equation.substr(0, equation.find('-')), ',');
    if (operands.size() == 1) return Dim(0);
    if (operands.size() != 2 || terms.size() != 2) return std::nullopt;
    std::map<char, Dim> sizes;
    for (std::size_t i = 0; i < 2; ++i) {
      const Tensor& tensor = shapes_.of(operands[i]);
      if (!tensor.ranked || tensor.rank() != terms[i].size() ||
          terms[i].find('.') != std::string_view::npos)
        return std::nullopt;
      for (std::size_t axis = 0; axis < tensor.rank(); ++axis) {
        Dim& size = sizes.try_emplace(terms[i][axis], 1).first->second;
        if (size.is(1)) size = tensor.dims[axis];
      }
    }
    Dim all = 1;
    for (const auto& [letter, size] : sizes) all = all * size;
    return all;
  }

  Facts& facts_;
  const Shapes& shapes_;
  const Op& op_;
};

}  // namespace

std::optional<std::int64_t> flopsOf(Facts& facts, const Shapes& shapes, const Op& op) {
  if (!op.is(Trait::Convolution, Trait::TransposedConvolution, Trait::MatrixProduct) ||
      op.is(Trait::Gradient) || !shapes.reaches(op.block)) {
    return 0;
  }
  if (op.block.index() != 0 || op.writes.empty() || !op.writes.front()) return std::nullopt;
  const Count products = Products(facts, shapes, op).count();
  if (!products || !(*products * 2).known()) return std::nullopt;
  return (*products * 2).value();
}

}  // namespace proglint
