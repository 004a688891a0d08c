#include <array>
#include <vector>

#include "edit/adapters/to_desc/adapters.h"
#include "edit/attribute_values.h"

namespace proglint::to_desc {

// Ops that Paddle 2 lacks, written with those that it has.
namespace {

using Numbers = std::vector<std::int64_t>;

void requireRealNumbers(const OpConversion& op) {
  if (!isFloatingPoint(op.resultType().dataType))
    throw NoEquivalent{"does not compute floating-point numbers"};
}

double takeReal(OpConversion& op, std::string_view name, double fallback) {
  op.takeAttribute(name);
  return op.op.real(name).value_or(fallback);
}

void batchedAddProduct(OpConversion& op) {
  requireRealNumbers(op);
  Draft& draft = op.draft;
  const Type& type = op.resultType();
  const double beta = takeReal(op, "beta", 1);
  const Ref product = binary(draft, "matmul_v2", op.take("x"), op.take("y"), type);
  op.setResult(binary(draft, "elementwise_add",
                      unary(draft, "scale", product, {{"scale", takeReal(op, "alpha", 1)}}),
                      unary(draft, "scale", op.take("input"), {{"scale", beta}}), type));
}

void copySign(OpConversion& op) {
  Draft& draft = op.draft;
  Type type = op.resultType();
  const bool isReal = isFloatingPoint(type.dataType);
  if (!isReal) type.dataType = DataType::Int64;
  Ref y = draft.cast(op.take("y"), type.dataType);
  // The reciprocal has the sign of a zero too.
  if (isReal) y = binary(draft, "elementwise_add", y, unary(draft, "reciprocal", y), draft[y].type);
  const Ref negative = draft.cast(compare(draft, "less_than", y, 0), type.dataType);
  const Ref sign = unary(draft, "scale", negative, {{"scale", -2}, {"bias", 1}});
  const Ref size = unary(draft, "abs", draft.cast(op.take("x"), type.dataType));
  op.setResult(
      draft.cast(binary(draft, "elementwise_mul", size, sign, type), op.resultType().dataType));
}

void logGamma(OpConversion& op) {
  requireRealNumbers(op);
  op.setResult(unary(op.draft, "lgamma", op.take("x")));
}

/// The mean of a window times its size is its sum.
void powerPool(OpConversion& op) {
  Draft& draft = op.draft;
  const Op& pool = op.op;
  const double power = takeReal(op, "norm_type", 0);
  const auto window = pool.integers("kernel_size");
  if (window.size() != 2 || power == 0 || power > 1e6 || power < -1e6 || pool.flag("ceil_mode") ||
      pool.flag("adaptive") || pool.flag("global_pooling")) {
    throw NoEquivalent{"has windows of several sizes, or no finite power"};
  }
  for (const Attribute& attribute : pool.attributes) op.takeAttribute(attribute.name);
  const Ref powers = unary(draft, "pow", op.take("x"), {{"factor", power}});
  const Ref means =
      draft.emit("pool2d", {{"X", {powers}}},
                 {{"ksize", window},
                  {"strides", pool.integers("strides")},
                  {"paddings", pool.integers("paddings")},
                  {"pooling_type", std::string_view("avg")},
                  {"exclusive", 0},
                  {"data_format", pool.text("data_format").value_or("NCHW")},
                  {"padding_algorithm", pool.text("padding_algorithm").value_or("EXPLICIT")}},
                 op.resultType());
  const double size = static_cast<double>(window[0]) * static_cast<double>(window[1]);
  const Ref sums = unary(draft, "scale", means, {{"scale", size}});
  op.setResult(unary(draft, "pow", sums, {{"factor", 1 / power}}));
}

void reduceAs(OpConversion& op) {
  Draft& draft = op.draft;
  const Ref x = op.take("x");
  const auto from = op.typeOf(x).dims;
  const auto to = op.typeOf(op.take("target")).dims;
  const DataType type = op.resultType().dataType;
  if (to.size() > from.size() || !elementCount(to) || to.empty() || elementBytes(type) < 4)
    throw NoEquivalent{"has a target of unknown or no size, or a narrow data type"};
  Numbers axes;
  Numbers kept(from.size() - to.size(), 1);
  kept.insert(kept.end(), to.begin(), to.end());
  for (std::size_t axis = 0; axis < kept.size(); ++axis) {
    if (kept[axis] == 1) axes.push_back(static_cast<std::int64_t>(axis));
  }
  Ref sum = draft.cast(x, type);
  if (!axes.empty()) {
    sum = draft.emit("reduce_sum", {{"X", {sum}}},
                     {{"dim", axes},
                      {"keep_dim", 1},
                      {"in_dtype", dataTypeCode(type)},
                      {"out_dtype", dataTypeCode(type)}},
                     draft.tensor(type, kept));
  }
  op.setResult(draft.emit("reshape2", {{"X", {sum}}}, {{"shape", to}}, op.resultType()));
}

void singularValues(OpConversion& op) {
  Draft& draft = op.draft;
  const Ref x = op.take("x");
  if (!isFloatingPoint(op.typeOf(x).dataType)) throw NoEquivalent{"computes complex numbers"};
  if (op.typeOf(x).dims.size() > 3)
    throw NoEquivalent{"has several batch dimensions, which Paddle 3 joins"};
  const Type open = draft.tensor(op.resultType().dataType, Numbers(op.typeOf(x).dims.size(), -1));
  const Ref values = draft.temporary("svd", op.resultType());
  draft.add({"svd",
             {{"X", {x}}},
             {{"U", {draft.temporary("svd", open)}},
              {"S", {values}},
              {"VH", {draft.temporary("svd", open)}}}});
  op.setResult(values);
}

void truncatedQuotient(OpConversion& op) {
  requireRealNumbers(op);
  const Ref x = op.take("x");
  op.setResult(unary(op.draft, "trunc",
                     binary(op.draft, "elementwise_div", x, op.take("y"), op.resultType())));
}

constexpr auto kComposedRows = std::to_array<Row>({
    {"baddbmm", batchedAddProduct},
    {"copysign", copySign},
    {"gammaln", logGamma},
    {"lp_pool2d", powerPool},
    {"reduce_as", reduceAs},
    {"svdvals", singularValues},
    {"trunc_divide", truncatedQuotient},
});

}  // namespace

std::span<const Row> composedAdapters() { return kComposedRows; }

}  // namespace proglint::to_desc
