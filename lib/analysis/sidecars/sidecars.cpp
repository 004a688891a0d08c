#include "analysis/sidecars/sidecars.h"

#include <algorithm>

#include "ops/traits.h"
#include "semantics/interface.h"
#include "semantics/operands.h"
#include "support/contains.h"

namespace proglint {
namespace {

/// As computed, or else as declared.
std::optional<std::int64_t> sizeOf(Facts& facts, VarId var, std::size_t axis) {
  const shapes::Tensor& computed = facts.get<Shapes>().of(var);
  if (axis < computed.rank() && computed.dims[axis].known()) return computed.dims[axis].value();
  const auto declared = facts.program[var].type.dims;
  return axis < declared.size() && declared[axis] > 0 ? std::optional(declared[axis])
                                                      : std::nullopt;
}

std::optional<ClassCount> classesOfBoxes(Facts& facts) {
  std::optional<ClassCount> count;
  for (const Op& op : facts.program.ops) {
    if (!op.is(Trait::SuppressesBoxes)) continue;
    const VarId scores = operand(op, "Scores");
    const auto classes = scores ? sizeOf(facts, scores, 1) : std::nullopt;
    if (!classes || (count && count->classes != *classes)) return std::nullopt;
    count = {*classes, *classes - (op.integer("background_label") == *classes - 1 ? 1 : 0), op.id};
  }
  return count;
}

}  // namespace

Sidecars::Sidecars(Facts& facts) {
  for (const SidecarFile& file : facts.sidecars) all.push_back(readSidecar(file, facts.archive));
}

VarId pictureInput(Facts& facts) {
  std::vector<VarId> pictures;
  for (const Port& port : facts.get<Interface>().inputs) {
    const auto dims = facts.program[port.var].type.dims;
    if (dims.size() != 4 || dims[1] > 4) continue;
    if (isOneOf(port.name, {"image", "x"})) return port.var;
    pictures.push_back(port.var);
  }
  return pictures.size() == 1 ? pictures.front() : VarId();
}

std::vector<std::int64_t> pictureShape(const Type& input, const Preprocessing& preprocessing,
                                       PictureSize size) {
  if (preprocessing.channelsLast) return {input.dims[0], size.height, size.width, 3};
  return {input.dims[0], preprocessing.channels.value_or(input.dims[1] < 0 ? 3 : input.dims[1]),
          size.height, size.width};
}

ShapeBindings deployedSizes(Facts& facts) {
  const AnalysisOptions& options = facts.options;
  ShapeBindings bindings{.inputs = {options.shapes.begin(), options.shapes.end()},
                         .batch = options.batch.value_or(1)};
  for (const Sidecar& sidecar : facts.get<Sidecars>().all) {
    const auto& resize = sidecar.preprocessing;
    if (!resize || resize->sizes.size() != 1 || resize->widens || resize->followsPicture) continue;
    const VarId picture = pictureInput(facts);
    const Variable& input = facts.program[picture];
    if (!picture || options.shapes.contains(std::string(input.displayName()))) break;
    const auto dims = pictureShape(input.type, *resize, resize->sizes.front());
    const auto suits = [](std::int64_t declared, std::int64_t size) {
      return declared < 0 || declared == size;
    };
    if (!std::ranges::equal(input.type.dims, dims) &&
        std::ranges::equal(input.type.dims, dims, suits)) {
      bindings.inputs.emplace_back(input.displayName(), dims);
      break;
    }
  }
  return bindings;
}

std::optional<ClassCount> countClasses(Facts& facts, LabelList::Use use) {
  if (use == LabelList::Use::Boxes) return classesOfBoxes(facts);
  const auto& outputs = facts.get<Interface>().outputs;
  if (outputs.empty() || !outputs.front().var) return std::nullopt;
  // A recogniser gives scores for each column of its picture.
  const std::size_t rank = use == LabelList::Use::Characters ? 3 : 2;
  const Type& type = facts.program[outputs.front().var].type;
  if (type.dims.size() != rank || !isFloatingPoint(type.dataType)) return std::nullopt;
  const auto classes = sizeOf(facts, outputs.front().var, rank - 1);
  return classes ? std::optional(ClassCount{*classes, *classes, outputs.front().op}) : std::nullopt;
}

}  // namespace proglint
