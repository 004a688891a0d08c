#include "targets/pitfalls/named_tests.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <utility>

#include "ops/traits.h"
#include "semantics/def_use.h"
#include "semantics/format_rules.h"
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
  std::int64_t extent = 0;
  std::int64_t size = 0;
  std::int64_t stride = 0;
  std::int64_t before = 0;
  std::int64_t after = 0;

  /// Where the last window starts, counted from the first element.
  [[nodiscard]] std::int64_t lastStart(bool ceils) const {
    return (extent + before + after - size + (ceils ? stride - 1 : 0)) / stride * stride - before;
  }
};

/// The axes, of those with a fixed size, on which the last window reaches further past the end than
/// the first one starts before it. Paddle's own kernel cuts it there, and oneDNN's does not.
std::vector<Window> overhangingWindows(Facts& facts, const Op& op) {
  // Sizes beyond this come from no export, and sums of smaller ones do not overflow.
  constexpr std::int64_t kLargest = std::int64_t{1} << 32;
  const Op* kernel = producerOf(facts, op.firstInput("kernel_size"));
  const auto sizes = kernel != nullptr ? kernel->integers("value") : op.integers("ksize");
  const auto strides = op.integers("strides");
  const auto paddings = op.integers("paddings");
  const auto dims = facts.program[op.reads.front()].type.dims;
  const std::size_t perAxis = paddings.size() / 2;
  if (dims.size() != 4 || sizes.size() != 2 || strides.size() != 2 || perAxis < 1 || perAxis > 2) {
    return {};
  }
  const auto extents = dims.subspan(op.text("data_format") == "NHWC" ? 1 : 2);
  const auto algorithm = op.text("padding_algorithm");
  std::vector<Window> found;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    Window window{extents[axis], sizes[axis], strides[axis], paddings[axis * perAxis],
                  paddings[axis * perAxis + perAxis - 1]};
    const auto [least, most] =
        std::minmax({window.extent, window.size, window.stride, window.before, window.after});
    if (least < 0 || most > kLargest || window.stride == 0) continue;
    if (algorithm == "SAME" || algorithm == "VALID") {
      const std::int64_t covered =
          (window.extent - 1) / window.stride * window.stride + window.size;
      const auto total = algorithm == "SAME" ? std::max(covered - window.extent, {}) : 0;
      window.before = total / 2;
      window.after = total - window.before;
    }
    if (window.lastStart(op.flag("ceil_mode")) + window.size > window.extent + window.before)
      found.push_back(window);
  }
  return found;
}

bool addsWindow(Facts& facts, const Link& link) {
  return !overhangingWindows(facts, *link.op).empty();
}

/// A window that holds only padding averages to zero, whatever it is divided by.
bool cutsWindow(Facts& facts, const Link& link) {
  return std::ranges::any_of(overhangingWindows(facts, *link.op), [&](const Window& window) {
    return window.lastStart(link.op->flag("ceil_mode")) < window.extent;
  });
}

/// Paddle makes room for such a window by padding oneDNN's input with one less than the stride.
bool padsWholeWindow(Facts& facts, const Link& link) {
  return std::ranges::any_of(overhangingWindows(facts, *link.op), [](const Window& window) {
    return window.after + window.stride > window.size;
  });
}

/// A product with a bias becomes one op, which gives a result of four axes another layout.
bool isNoLayerOfFourAxes(Facts& facts, const Link& link) {
  const auto readers = facts.get<DefUse>().readers(link.op->writes.front());
  const bool isLayer = readers.size() == 1 && facts.program[readers.front().op].is(Trait::Addition);
  return !isLayer || facts.program[link.previous].type.dims.size() < 4;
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

bool isInTopBlock(Facts& /*facts*/, const Link& link) { return link.op->block.index() == 0; }

bool hasSeveralReaders(Facts& facts, const Link& link) {
  return facts.get<DefUse>().readers(link.op->writes.front()).size() > 1;
}

bool hasSlotWithSeveral(Facts& /*facts*/, const Link& link) {
  return std::ranges::any_of(link.op->inputs,
                             [](const Slot& slot) { return slot.vars.size() > 1; });
}

bool isOnlyWriter(Facts& facts, const Link& link) {
  return facts.get<DefUse>().writers(link.op->writes.front()).size() == 1;
}

/// Whether constant_folding_pass runs the op if its operands are constants. PIR's passes over the
/// ops that have no operand and are no `full`, such as `create_array` and `assign_value`.
bool isFolded(const Program& program, const Op& op) {
  if (op.is(Trait::Feed) || !op.subBlocks.empty()) return false;
  if (formatRules(program).declaresVariables) return isPure(op);
  if (op.reads.empty()) return op.attribute("value") != nullptr;
  return isPure(op) || (op.is(Trait::InPlace) && !op.is(Trait::Random));
}

/// Its operand comes from parameters and constants alone, by a short way.
bool hasConstantOperand(Facts& facts, const Link& link) {
  constexpr std::size_t kMostSources = 32;
  std::vector<VarId> sources{link.previous};
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (facts.program[sources[i]].persistable) continue;
    const Op* producer = producerOf(facts, sources[i]);
    if (producer == nullptr || !isFolded(facts.program, *producer) ||
        sources.size() + producer->reads.size() > kMostSources)
      return false;
    std::ranges::copy_if(producer->reads, std::back_inserter(sources),
                         [](VarId var) { return static_cast<bool>(var); });
  }
  return true;
}

/// No later op of its block reads the result before another writes over it.
bool isResultUnread(Facts& facts, const Op& op) {
  const auto firstAfter = [&](std::span<const Use> uses) {
    const auto found = std::ranges::upper_bound(uses, op.id, {}, &Use::op);
    return found != uses.end() && facts.program[found->op].block == op.block ? found->op : OpId();
  };
  const OpId reader = firstAfter(facts.get<DefUse>().readers(op.writes.front()));
  const OpId writer = firstAfter(facts.get<DefUse>().writers(op.writes.front()));
  return !reader || (writer && writer < reader);
}

using Test = bool (*)(Facts&, const Link&);

constexpr auto kTests = std::to_array<std::pair<std::string_view, Test>>({
    {"adds-window", addsWindow},
    {"changes-outer-value", changesOuterValue},
    {"constant-operand", hasConstantOperand},
    {"cuts-window", cutsWindow},
    {"in-loop", isInLoop},
    {"in-top-block", isInTopBlock},
    {"no-layer-of-four-axes", isNoLayerOfFourAxes},
    {"only-writer", isOnlyWriter},
    {"pads-whole-window", padsWholeWindow},
    {"pools-unevenly", poolsUnevenly},
    {"resizes", resizes},
    {"resizes-unevenly", resizesUnevenly},
    {"several-axes", normalizesSeveralAxes},
    {"several-in-slot", hasSlotWithSeveral},
    {"several-readers", hasSeveralReaders},
    {"widens-operand", widensOperand},
});

}  // namespace

bool passesNamedTest(std::string_view name, Facts& facts, const Link& link) {
  const Op& op = *link.op;
  if (op.writes.empty()) return false;
  if (name.starts_with('-')) return op.attribute(name.substr(1)) == nullptr;
  if (name == "unread-in-top-block") return isInTopBlock(facts, link) && isResultUnread(facts, op);
  const auto* found = std::ranges::find(kTests, name, [](const auto& test) { return test.first; });
  return found != kTests.end() && link.previous && found->second(facts, link);
}

}  // namespace proglint
