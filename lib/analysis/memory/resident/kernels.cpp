#include "analysis/memory/resident/kernels.h"

#include <algorithm>
#include <optional>
#include <string>

#include "ops/traits.h"
#include "semantics/def_use.h"
#include "semantics/format_rules.h"
#include "semantics/operands.h"
#include "support/checked.h"

namespace proglint {
namespace {

/// Paddle's pass must see from the declarations that the two are of one size. It takes a dynamic
/// first dimension to be the same batch.
bool declaredOfOneSize(const Type& operand, const Type& result) {
  const auto count = [](const Type& type) {
    const bool hasBatch = !type.dims.empty() && type.dims.front() < 0;
    return elementCount(type.dims.subspan(hasBatch ? 1 : 0));
  };
  return operand.dataType == result.dataType && count(operand) && count(operand) == count(result);
}

/// The ops that the passes have made one so far.
struct Chain {
  OpId head;
  std::size_t additions = 0;
};

/// Whether the passes take the op's other operand for a bias or a residual.
bool addsFusably(const Program& program, const Op& addition) {
  const Variable& first = program[operand(addition, "X")];
  const Variable& second = program[operand(addition, "Y")];
  return formatRules(program).fusesReshapedBias || first.persistable || second.persistable ||
         std::ranges::equal(first.type.dims, second.type.dims);
}

bool extends(const Program& program, const Op& op, const KernelMemory& kernel,
             const KernelMemory& headKernel, const Chain& chain) {
  const Op& head = program[chain.head];
  const bool convolves = headKernel.has(Habit::ChoosesLayout);
  const bool multiplies = headKernel.has(Habit::Product);
  if (kernel.has(Habit::Activation)) {
    const bool hasHighRank = multiplies && program[mainResult(head)].type.dims.size() > 3;
    return !head.is(Trait::TransposedConvolution) && !hasHighRank;
  }
  if (op.is(Trait::BatchNorm)) return convolves;
  if (op.is(Trait::Addition)) {
    // A bias, and for a convolution also a residual.
    const bool hasRoom = convolves ? chain.additions < 2 : multiplies && chain.additions < 1;
    return hasRoom && addsFusably(program, op);
  }
  return kernel.has(Habit::Scaling) && (multiplies || headKernel.has(Habit::Arithmetic));
}

/// The bytes of one image unfolded for one group (im2col), and of the copies that NHWC takes.
std::int64_t convolutionWorkspace(const Op& op, const Shapes& shapes) {
  const VarId data = dataOperand(op);
  const VarId result = mainResult(op);
  if (!data || !result || !weightOperand(op)) return 0;
  const shapes::DimSpan filter = shapes.of(weightOperand(op)).dims;
  // A transposed convolution applies its filter once for each position of its input.
  const shapes::Tensor& positions = shapes.of(op.is(Trait::TransposedConvolution) ? data : result);
  if (filter.size() < 3 || positions.rank() != filter.size()) return 0;
  const bool channelsLast = op.text("data_format").value_or("").ends_with('C');
  const auto areaOf = [&](const shapes::Tensor& tensor) {
    return shapes::product(tensor.dims.subspan(channelsLast ? 1 : 2).first(filter.size() - 2));
  };
  const bool pointwise = op.is(Trait::Convolution) && shapes::product(filter.subspan(2)).is(1) &&
                         shapes.of(data).rank() == filter.size() &&
                         areaOf(shapes.of(data)) == areaOf(positions);
  // A deformable convolution unfolds several images at once.
  const shapes::Dim images =
      shapes::smaller(positions.dims.front(), op.integer("im2col_step").value_or(1));
  const shapes::Dim unfolded = shapes::product(filter.subspan(1)) * areaOf(positions) * images *
                               elementBytes(positions.dataType);
  return saturatingAdd(
      pointwise ? 0 : std::max<std::int64_t>(0, unfolded.value()),
      channelsLast ? saturatingAdd(bytesOf(shapes, data), bytesOf(shapes, result)) : 0);
}

}  // namespace

PredictorKernels::PredictorKernels(Facts& facts)
    : kernels_(perOpType(facts.program, kernelMemoryOf)),
      inPlace_(facts.program.ops.size()),
      fused_(facts.program.ops.size()),
      reordersWeights_(facts.program.ops.size()) {
  if (formatRules(facts.program).predictorFrees) findInPlace(facts);
  findFusions(facts);
}

void PredictorKernels::findInPlace(Facts& facts) {
  const Program& program = facts.program;
  const auto aliases = perOpType(program, [&](const Op& op) -> std::optional<BufferAlias> {
    const auto schema = facts.opSet.find(std::string(op.type) + '_');
    if (!schema || schema->inPlace.empty()) return std::nullopt;
    return schema->inPlace.front();
  });
  for (const Op& op : program.ops) {
    const auto& alias = aliases[op.typeIndex];
    const VarId result = mainResult(op);
    if (!alias || !result || op.firstOutput(alias->output) != result) continue;
    const VarId source = op.firstInput(alias->input);
    if (of(op).has(Habit::RenamesOperand) ||
        declaredOfOneSize(program[source].type, program[result].type))
      inPlace_[op.id] = source;
  }
}

void PredictorKernels::findFusions(Facts& facts) {
  const Program& program = facts.program;
  const auto& uses = facts.get<DefUse>();
  IdMap<VarId, Chain> chains(program.variables.size());
  for (const Op& op : program.ops) {
    const KernelMemory& kernel = of(op);
    const auto fusing = std::ranges::find_if(op.reads, [&](VarId var) {
      if (!chains[var].head || uses.readers(var).size() != 1) return false;
      const Op& head = program[chains[var].head];
      return head.block == op.block && extends(program, op, kernel, of(head), chains[var]);
    });
    Chain chain;
    // In test mode a dropout does nothing, and the pass that sets the mode removes it.
    if (op.is(Trait::Dropout) && formatRules(program).predictorSetsTestMode)
      fused_[op.id] = dataOperand(op);
    if (fusing != op.reads.end()) {
      fused_[op.id] = *fusing;
      chain = kernel.has(Habit::Activation) ? Chain() : chains[*fusing];
      if (op.is(Trait::Addition)) {
        ++chain.additions;
        if (program[weightOperand(program[chain.head])].persistable)
          reordersWeights_[chain.head] = true;
      }
      if (op.is(Trait::BatchNorm)) foldedFilters_.push_back(weightOperand(program[chain.head]));
    } else if (kernel.has(Habit::ChoosesLayout) || kernel.has(Habit::Product) ||
               kernel.has(Habit::Arithmetic) || op.is(Trait::BatchNorm)) {
      chain.head = op.id;
      reordersWeights_[op.id] = kernel.has(Habit::ChoosesLayout);
    }
    if (const VarId result = mainResult(op)) chains[result] = chain;
  }
}

VarId mainResult(const Op& op) {
  for (const std::string_view slot : {"Out", "Output", "Y"}) {
    if (const VarId var = op.firstOutput(slot)) return var;
  }
  return op.writes.empty() ? VarId() : op.writes.front();
}

VarId dataOperand(const Op& op) {
  return operand(op, "Input") ? operand(op, "Input") : operand(op, "X");
}

VarId weightOperand(const Op& op) {
  for (const std::string_view slot : {"Filter", "W", "Y"}) {
    if (const VarId var = operand(op, slot)) return var;
  }
  return {};
}

bool wantsChannelsLast(const Op& convolution, const Shapes& shapes) {
  const shapes::DimSpan filter = shapes.of(weightOperand(convolution)).dims;
  const bool isDepthwise =
      convolution.integer("groups").value_or(1) > 1 && filter.size() > 1 && filter[1].is(1);
  return !isDepthwise || std::ranges::all_of(convolution.integers("dilations"),
                                             [](std::int64_t dilation) { return dilation == 1; });
}

std::int64_t bytesOf(const Shapes& shapes, VarId var) {
  return var ? shapes.of(var).bytes().value_or(0) : 0;
}

IdMap<VarId, std::int64_t> bytesWithMembers(const Program& program, const Shapes& shapes) {
  IdMap<VarId, std::int64_t> sizes(program.variables.size());
  for (const Variable& var : program.variables) {
    sizes[var.id] = bytesOf(shapes, var.id);
    for (const shapes::Tensor& member : shapes.of(var.id).members())
      sizes[var.id] = saturatingAdd(sizes[var.id], member.bytes().value_or(0));
  }
  return sizes;
}

std::int64_t workspaceBytes(const Op& op, const KernelMemory& kernel, const Shapes& shapes,
                            const IdMap<VarId, std::int64_t>& sizes) {
  if (op.is(Trait::Convolution, Trait::TransposedConvolution))
    return convolutionWorkspace(op, shapes);
  shapes::Dim bytes = 0;
  for (const auto& [times, slot] : kernel.workspace) {
    const VarId var = slot.empty() ? mainResult(op) : operand(op, slot);
    bytes = bytes + shapes::Dim(sizes[var]) * times;
  }
  return std::max<std::int64_t>(0, bytes.value());
}

}  // namespace proglint
