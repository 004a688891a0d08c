#include "targets/pitfalls/named_tests.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "ops/traits.h"
#include "semantics/def_use.h"
#include "semantics/operands.h"

namespace proglint {
namespace {

bool normalizesSeveralAxes(Facts& facts, const Link& link) {
  const Op& op = *link.op;
  const auto axis = op.integer("begin_norm_axis");
  const auto rank = std::ssize(facts.program[link.previous].type.dims);
  return axis && *axis >= 0 && *axis < rank - 1;
}

/// Along one axis of a pooling.
struct Window {
  std::int64_t size = 0;
  std::int64_t stride = 0;
  std::int64_t padding = 0;
};

/// The axes, of those with a fixed size, on which `ceil_mode` adds a window.
std::vector<Window> addedWindows(Facts& facts, const Op& op) {
  // Sizes beyond this come from no export, and sums of smaller ones do not overflow.
  constexpr std::int64_t kLargest = std::int64_t{1} << 32;
  const Op* kernel = producerOf(facts, op.firstInput("kernel_size"));
  const auto sizes = kernel != nullptr ? kernel->integers("value") : op.integers("ksize");
  const auto strides = op.integers("strides");
  const auto paddings = op.integers("paddings");
  const auto dims = facts.program[op.reads.front()].type.dims;
  if (dims.size() != 4 || sizes.size() != 2 || strides.size() != 2 || paddings.size() != 2) {
    return {};
  }
  const auto extents = dims.subspan(op.text("data_format") == "NHWC" ? 1 : 2);
  std::vector<Window> added;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const Window window{sizes[axis], strides[axis], paddings[axis]};
    const auto [least, most] =
        std::minmax({extents[axis], window.size, window.stride, window.padding});
    if (least < 0 || most > kLargest || window.stride == 0) continue;
    if ((extents[axis] + 2 * window.padding - window.size) % window.stride > 0) {
      added.push_back(window);
    }
  }
  return added;
}

bool addsWindow(Facts& facts, const Link& link) { return !addedWindows(facts, *link.op).empty(); }

/// Paddle makes room for the added window by padding oneDNN's input with one less than the stride.
bool padsWholeWindow(Facts& facts, const Link& link) {
  return std::ranges::any_of(addedWindows(facts, *link.op), [](const Window& window) {
    return window.padding + window.stride > window.size;
  });
}

bool isInLoop(Facts& facts, const Link& link) {
  const OpId owner = facts.program[link.op->block].owner;
  return owner && facts.program[owner].is(Trait::Loop);
}

/// Its operand comes from outside the loop that it is in, and is no operand of a loop.
bool changesOuterValue(Facts& facts, const Link& link) {
  const Op& op = *link.op;
  const Program& program = facts.program;
  const VarId value = op.reads.front();
  if (!isInLoop(facts, link) || program[value].block == op.block) return false;
  return std::ranges::none_of(facts.get<DefUse>().readers(value),
                              [&](const Use& use) { return program[use.op].is(Trait::Loop); });
}

/// Broadcasting gives the result more axes or elements than the operand has.
bool widensOperand(Facts& facts, const Link& link) {
  const Type& given = facts.program[link.previous].type;
  const auto result = facts.program[link.op->writes.front()].type.dims;
  if (!given.hasShape) return false;
  if (given.dims.size() != result.size()) return given.dims.size() < result.size();
  return !std::ranges::equal(
      given.dims, result, [](std::int64_t from, std::int64_t to) { return from != 1 || to < 2; });
}

/// Whether `test(from, to)` holds on an axis of an image that has more than one element.
template <class AxisTest>
bool onSomeImageAxis(Facts& facts, const Op& op, AxisTest test) {
  const auto from = facts.program[operand(op, "X")].type.dims;
  const auto to = facts.program[op.writes.front()].type.dims;
  if (from.size() != 4 || to.size() != 4) return false;
  const bool channelsLast = op.text("data_format") == "NHWC" || op.text("data_layout") == "NHWC";
  const std::size_t height = channelsLast ? 1 : 2;
  const auto holds = [&](std::size_t axis) {
    return from[axis] != 1 && test(from[axis], to[axis]);
  };
  return holds(height) || holds(height + 1);
}

bool resizes(Facts& facts, const Link& link) {
  return onSomeImageAxis(facts, *link.op,
                         [](std::int64_t from, std::int64_t to) { return from < 0 || from != to; });
}

bool resizesUnevenly(Facts& facts, const Link& link) {
  const Attribute* scale = link.op->attribute("scale");
  const auto factors = scale != nullptr ? scale->reals() : std::span<const double>();
  const bool byFraction = std::ranges::any_of(
      factors, [](double factor) { return factor > 0 && factor != std::floor(factor); });
  return onSomeImageAxis(facts, *link.op, [&](std::int64_t from, std::int64_t to) {
    return from > 0 && to > 0 ? to % from != 0 : byFraction;
  });
}

bool poolsUnevenly(Facts& facts, const Link& link) {
  return onSomeImageAxis(facts, *link.op, [](std::int64_t from, std::int64_t to) {
    return from > 0 && to > 0 && from % to != 0;
  });
}

using Test = bool (*)(Facts&, const Link&);

constexpr auto kTests = std::to_array<std::pair<std::string_view, Test>>({
    {"adds-window", addsWindow},
    {"changes-outer-value", changesOuterValue},
    {"in-loop", isInLoop},
    {"pads-whole-window", padsWholeWindow},
    {"pools-unevenly", poolsUnevenly},
    {"resizes", resizes},
    {"resizes-unevenly", resizesUnevenly},
    {"several-axes", normalizesSeveralAxes},
    {"widens-operand", widensOperand},
});

}  // namespace

bool passesNamedTest(std::string_view name, Facts& facts, const Link& link) {
  const auto* found = std::ranges::find(kTests, name, [](const auto& test) { return test.first; });
  return found != kTests.end() && link.previous && !link.op->writes.empty() &&
         found->second(facts, link);
}

}  // namespace proglint
