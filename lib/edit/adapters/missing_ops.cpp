#include <algorithm>
#include <array>
#include <vector>

#include "edit/adapters/expansion.h"
#include "targets/op_support.h"

namespace proglint::rewrites {
namespace {

using Value = Expansion::Value;
using Numbers = std::vector<std::int64_t>;

Value unary(Expansion& to, std::string_view type, Value x,
            std::initializer_list<Setting> settings = {}) {
  return to.add(type, {{"X", x}}, settings);
}

Value binary(Expansion& to, std::string_view type, Value x, Value y,
             std::initializer_list<Setting> settings = {}) {
  return to.add(type, {{"X", x}, {"Y", y}}, settings);
}

/// With any other input, an attribute may not be what counts.
bool hasOnlyX(const Expansion& to) { return to.op.reads.size() == 1; }

std::int64_t rankOf(const Expansion& to, std::string_view slot = "X") {
  return std::ssize(to.typeOf(to.input(slot)).dims);
}

/// The op that took its place, with the one list that it takes.
void successor(Expansion& to, std::string_view type, std::string_view list) {
  if (hasOnlyX(to)) unary(to, type, to.input(), {{list, to.op.integers(list)}});
}

/// Joins the axes from `axis` on.
Value flattenFrom(Expansion& to, std::int64_t axis) {
  const Type& type = to.typeOf(to.input());
  Numbers dims(type.dims.begin(), type.dims.begin() + axis);
  dims.push_back(elementCount(type.dims.subspan(static_cast<std::size_t>(axis))).value_or(-1));
  return to.declare(unary(to, "flatten_contiguous_range", to.input(),
                          {{"start_axis", axis}, {"stop_axis", rankOf(to) - 1}}),
                    type.dataType, std::move(dims));
}

void flatten(Expansion& to) {
  const std::int64_t axis = to.op.integer("axis").value_or(1);
  if (axis < 1 || axis >= rankOf(to)) return;
  const Value joined = flattenFrom(to, axis);
  if (axis > 1)
    unary(to, "flatten_contiguous_range", joined, {{"start_axis", 0}, {"stop_axis", axis - 1}});
}

void mul(Expansion& to) {
  const std::int64_t axis = to.op.integer("x_num_col_dims").value_or(1);
  if (axis < 1 || axis >= rankOf(to) || rankOf(to, "Y") != 2 ||
      !isFloatingPoint(to.typeOf(to.input("Y")).dataType)) {
    return;
  }
  binary(to, "matmul_v2", axis + 1 == rankOf(to) ? to.input() : flattenFrom(to, axis),
         to.input("Y"));
}

void prelu(Expansion& to) {
  const std::string_view mode = to.op.text("mode").value_or("all");
  const bool channelsFirst = to.op.text("data_format").value_or("NCHW").starts_with("NC");
  if (mode == "element") return;
  const Type& weights = to.typeOf(to.input("Alpha"));
  const Value slopes =
      to.declare(unary(to, "reshape2", to.input("Alpha"), {{"shape", Numbers{-1}}}),
                 weights.dataType, {elementCount(weights.dims).value_or(-1)});
  const Value above = unary(to, "relu", to.input());
  const Value below = binary(to, "elementwise_sub", to.input(), above);
  const std::int64_t axis = mode == "channel" && channelsFirst ? 1 : -1;
  binary(to, "elementwise_add", above,
         binary(to, "elementwise_mul", below, slopes, {{"axis", axis}}));
}

void affineChannel(Expansion& to) {
  const std::int64_t axis = to.op.text("data_layout") == "NCHW" ? 1 : -1;
  if (axis < 0 && to.op.text("data_layout") != "NHWC") return;
  const Value scaled =
      binary(to, "elementwise_mul", to.input(), to.input("Scale"), {{"axis", axis}});
  binary(to, "elementwise_add", scaled, to.input("Bias"), {{"axis", axis}});
}

Value shapeOf(Expansion& to, std::string_view slot) {
  return to.declare(to.add("shape", {{"Input", to.input(slot)}}), DataType::Int32,
                    {rankOf(to, slot)});
}

void expandAs(Expansion& to) {
  if (!to.input("Y").var) return;
  const Numbers open(static_cast<std::size_t>(rankOf(to, "Y")), -1);
  to.add("expand_v2", {{"X", to.input()}, {"Shape", shapeOf(to, "Y")}}, {{"shape", open}});
}

void shuffleChannels(Expansion& to, std::int64_t groups) {
  const Type& type = to.typeOf(to.input());
  if (rankOf(to) != 4 || groups < 1 || type.dims[1] < groups) return;
  const std::int64_t each = type.dims[1] / groups;
  const Value split =
      to.declare(unary(to, "reshape2", to.input(), {{"shape", Numbers{0, groups, each, -1}}}),
                 type.dataType, {type.dims[0], groups, each, -1});
  const Value swapped = to.declare(unary(to, "transpose2", split, {{"axis", Numbers{0, 2, 1, 3}}}),
                                   type.dataType, {type.dims[0], each, groups, -1});
  to.add("reshape2", {{"X", swapped}, {"Shape", shapeOf(to, "X")}},
         {{"shape", Numbers{-1, type.dims[1], 0, 0}}});
}

void channelShuffle(Expansion& to) {
  if (to.op.text("data_format").value_or("NCHW") != "NCHW") return;
  shuffleChannels(to, to.op.integer("groups").value_or(0));
}

void timesSigmoid(Expansion& to) {
  if (to.op.real("beta").value_or(1) != 1) return;
  binary(to, "elementwise_mul", to.input(), unary(to, "sigmoid", to.input()));
}

void mish(Expansion& to) {
  const Value soft =
      unary(to, "softplus", to.input(), {{"threshold", to.op.real("threshold").value_or(20)}});
  binary(to, "elementwise_mul", to.input(), unary(to, "tanh", soft));
}

void softsign(Expansion& to) {
  binary(to, "elementwise_div", to.input(),
         unary(to, "scale", unary(to, "abs", to.input()), {{"bias", 1}}));
}

void clipTo(Expansion& to, double low, double high) {
  unary(to, "clip", to.input(), {{"min", low}, {"max", high}});
}

void oneOver(Expansion& to, Value divisor) {
  if (!isFloatingPoint(to.typeOf(to.input()).dataType)) return;
  binary(to, "elementwise_div", unary(to, "fill_any_like", to.input(), {{"value", 1}}), divisor);
}

struct Row {
  std::string_view op;
  void (*expand)(Expansion&);
};

// clang-format off
constexpr auto kRows = std::to_array<Row>({
    {"affine_channel", affineChannel},
    {"bmm", [](Expansion& to) { binary(to, "matmul_v2", to.input(), to.input("Y")); }},
    {"brelu", [](Expansion& to) { clipTo(to, to.op.real("t_min").value_or(0), to.op.real("t_max").value_or(24)); }},
    {"channel_shuffle", channelShuffle},
    {"expand_as_v2", expandAs},
    {"fill_zeros_like", [](Expansion& to) { unary(to, "fill_any_like", to.input(), {{"value", 0}}); }},
    {"flatten", flatten},
    {"flatten2", flatten},
    {"mish", mish},
    {"mul", mul},
    {"prelu", prelu},
    {"reciprocal", [](Expansion& to) { oneOver(to, to.input()); }},
    {"relu6", [](Expansion& to) { if (to.op.real("threshold").value_or(6) == 6) clipTo(to, 0, 6); }},
    {"reshape", [](Expansion& to) { successor(to, "reshape2", "shape"); }},
    {"rsqrt", [](Expansion& to) { oneOver(to, unary(to, "sqrt", to.input())); }},
    {"share_data", [](Expansion& to) { unary(to, "assign", to.input()); }},
    {"shuffle_channel", [](Expansion& to) { shuffleChannels(to, to.op.integer("group").value_or(1)); }},
    {"silu", timesSigmoid},
    {"softsign", softsign},
    {"square", [](Expansion& to) { binary(to, "elementwise_mul", to.input(), to.input()); }},
    {"squeeze", [](Expansion& to) { successor(to, "squeeze2", "axes"); }},
    {"swish", timesSigmoid},
    {"tanh_shrink", [](Expansion& to) { binary(to, "elementwise_sub", to.input(), unary(to, "tanh", to.input())); }},
    {"transpose", [](Expansion& to) { successor(to, "transpose2", "axis"); }},
    {"unsqueeze", [](Expansion& to) { successor(to, "unsqueeze2", "axes"); }},
});
// clang-format on

}  // namespace

void missingOps(const RewriteRound& round) {
  const Program& program = round.facts.program;
  const auto rows = perOpType(program, [&](const Op& op) {
    return hasOp(round.target, op) ? kRows.end() : std::ranges::find(kRows, op.type, &Row::op);
  });
  OpForms forms(allReleases().front());
  for (const Op& op : program.ops) {
    // A quantised op has scales in attributes that the others would lack.
    if (rows[op.typeIndex] == kRows.end() || op.flag("enable_int8") ||
        op.attribute("quantization_type") != nullptr) {
      continue;
    }
    Expansion expansion(round, forms, op);
    rows[op.typeIndex]->expand(expansion);
    expansion.apply();
  }
}

}  // namespace proglint::rewrites
