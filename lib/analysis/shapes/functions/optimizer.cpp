// Optimizers, and the ops that scale or fuse gradients for them.

#include <algorithm>
#include <array>

#include "analysis/shapes/functions/families.h"

namespace proglint::shapes {
namespace {

/// Gives each output slot what the input slot of the same stem holds: ParamOut that of Param.
void updateInPlace(Call& call) {
  const std::string_view suffix = call.format.updatedSuffix;
  for (const Slot& slot : call.op.outputs) {
    // Ops that came after PIR have its slot names in a ProgramDesc too.
    const std::size_t end = std::min(slot.name.rfind(suffix), slot.name.rfind("_out"));
    auto sources = call.op.input(slot.name.substr(0, end));
    // Where the names do not pair up, a ProgramDesc still writes the variables that it reads.
    if (call.format.declaresVariables && sources.size() != slot.vars.size()) sources = slot.vars;
    for (std::size_t i = 0; i < std::min(sources.size(), slot.vars.size()); ++i) {
      if (sources[i]) call.write(slot.vars[i], Call::like(call.read(sources[i])));
    }
  }
}

void requireOperandFor(Call& call, const char* flag, const char* slot) {
  if (call.op.flag(flag) && !call.has(slot))
    call.refuse(flag, "has {} set, but has no input {}", flag, slot);
}

void optimize(Call& call) {
  const Tensor parameter = call.in("Param");

  const bool mixed = elementBytes(parameter.dataType) == 2;
  const Tensor rate = call.in({"LearningRate", "learning_rate"});
  requireCount(call, rate, 1);

  // A ProgramDesc's executor converts the rate, and so do two of PIR's ops.
  if (!mixed && call.format.trustsDeclaredTypes && call.name.starts_with("adam"))
    requireSameType(call, parameter, rate);
  for (const Key slot : {"Moment1", "Moment2"}) {
    const auto moment = call.optional(slot);
    if (moment && !mixed) requireSameType(call, parameter, *moment);
    if (moment) requireSameShape(call, *moment, parameter);
  }
  if (const auto velocity = call.optional("Velocity")) {
    if (!mixed && call.format.trustsDeclaredTypes) requireSameType(call, parameter, *velocity);
    agree(call, *velocity, product(velocity->dims), parameter, product(parameter.dims),
          "numbers of elements");
  }
  for (const Key slot : {Key("Beta1Pow", "beta1_pow"), Key("Beta2Pow", "beta2_pow")}) {
    const auto power = call.optional(slot);
    if (power && !mixed) requireSameType(call, parameter, *power);
    if (power) requireCount(call, *power, 1);
  }
  for (const Key slot : {Key("Beta1Tensor", "beta1"), Key("Beta2Tensor", "beta2"),
                         Key("EpsilonTensor", "epsilon")}) {
    if (const auto factor = call.optional(slot)) requireCount(call, *factor, 1);
  }
  if (!call.name.starts_with("adam")) requireOperandFor(call, "multi_precision", "MasterParam");
  if (const auto skips = call.optional("SkipUpdate")) requireType(call, *skips, DataType::Bool);
  requireOperandFor(call, "amsgrad", "Moment2Max");
  const Tensor gradient = call.in("Grad");
  if (gradient.kind == VarKind::DenseTensor && parameter.kind == VarKind::DenseTensor) {
    agree(call, gradient, product(gradient.dims), parameter, product(parameter.dims),
          "numbers of elements");
  }
  if (!mixed) requireSameType(call, parameter, gradient);
  updateInPlace(call);
}

/// Each member starts at a multiple of the alignment, if one is given.
void coalesce(Call& call) {
  const DataType type = call.dataType("dtype", DataType::Float32);
  const std::int64_t alignment = call.flag("use_align", true) ? call.integer("align_size", -1) : 0;
  const Dim unit =
      std::max<std::int64_t>(alignment / std::max<std::int64_t>(elementBytes(type), 1), 1);
  SmallVector<Tensor> members;
  Dim total = 0;
  for (const Tensor& member : call.list("Input")) {
    members.add(Call::like(member));
    total = total + ceilQuotient(product(member.dims), unit) * unit;
  }
  call.outList("Output", members);
  // The device may pad the members further.
  call.assume();
  call.out({"FusedOutput", "fused_output"}, call.tensor(type, {total}));
}

void scaleLoss(Call& call) {
  SmallVector<Tensor> gradients;
  for (const Tensor& gradient : call.list("X")) gradients.add(Call::like(gradient));
  call.outList("Out", gradients);
  call.out({"FoundInfinite", "found_infinite"}, call.tensor(DataType::Bool, {1}));
  call.out({"LossScaling", "loss_scaling"}, call.tensor(DataType::Float32, {1}));
  for (const Key slot :
       {Key("OutGoodSteps", "out_good_steps"), Key("OutBadSteps", "out_bad_steps")}) {
    call.out(slot, call.tensor(DataType::Int32, {1}));
  }
}

}  // namespace

Families optimizerOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"sgd momentum adam adamw", optimize, Takes::Floats},
      {"adagrad adadelta adamax decayed_adagrad rmsprop lamb lars_momentum merged_adam "
       "merged_momentum dgc_momentum nadam radam asgd rprop dpsgd sparse_momentum fused_adam "
       "proximal_gd pow2_decay_with_linear_warmup distributed_fused_lamb "
       "distributed_fused_lamb_init "
       "push_sparse push_sparse_v2 push_box_sparse push_box_extended_sparse push_gpups_sparse "
       "distributed_push_sparse",
       updateInPlace},
      {"coalesce_tensor", coalesce},
      {"check_finite_and_unscale update_loss_scaling", scaleLoss, Takes::Floats},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
