// A gradient has the type and shape of what it is the gradient of.

#include <algorithm>
#include <array>

#include "analysis/shapes/functions/families.h"
#include "support/contains.h"

namespace proglint::shapes {
namespace {

/// The forward variable that `x@GRAD`, `x@GRAD@RENAME@0` and the like are named after.
VarId namesake(const Call& call, VarId gradient) {
  const std::string_view name = call.program[gradient].name;
  const std::size_t mark = name.rfind("@GRAD");
  return mark == std::string_view::npos ? VarId()
                                        : call.program.find(call.op.block, name.substr(0, mark));
}

/// For an op that is not given the forward operand.
std::optional<Tensor> gradientWithoutOperand(Call& call, VarId gradient) {
  if (const auto remembered = call.optional("XShape"); remembered && remembered->rank() > 0) {
    const bool zeroFirst = remembered->dims.front().is(0);
    return call.tensor(remembered->dataType,
                       remembered->dims.subspan(zeroFirst ? 1 : 0, remembered->rank() - 1));
  }
  // These leave the shape as it is, and their gradient ops are not given the operand.
  const bool keepsShape =
      isOneOf(call.name, {"scatter_grad", "scatter_nd_add_grad", "index_add_grad", "flip_grad",
                          "set_value_grad", "tril_grad", "triu_grad", "fill_diagonal_grad"});
  if (keepsShape && call.has("out_grad") && gradient == call.op.writes.front())
    return Call::like(call.in("out_grad"));
  if (const VarId forward = namesake(call, gradient)) return Call::like(call.read(forward));
  return std::nullopt;
}

void writeGradients(Call& call) {
  const std::string_view suffix = call.format.gradientSuffix;
  for (const Slot& slot : call.op.outputs) {
    const bool named = slot.name.ends_with(suffix);
    const auto sources = named
                             ? call.op.input(slot.name.substr(0, slot.name.size() - suffix.size()))
                             : std::span<const VarId>();
    for (std::size_t i = 0; i < slot.vars.size(); ++i) {
      if (!slot.vars[i]) continue;
      std::optional<Tensor> result = sources.size() == slot.vars.size() && sources[i]
                                         ? Call::like(call.read(sources[i]))
                                         : gradientWithoutOperand(call, slot.vars[i]);
      if (!result) continue;
      if (call.program[slot.vars[i]].type.kind == VarKind::SelectedRows) {
        result = call.tensor(result->dataType, spliced(result->dims, 0, {call.dataDependent()}));
        result->kind = VarKind::SelectedRows;
      }
      call.write(slot.vars[i], *result);
    }
  }
}

constexpr Key kIncoming("Out@GRAD", "out_grad");

/// What a gradient op refuses although its forward op takes it.
void checkGradientAttributes(Call& call, const Tensor& incoming) {
  const Op& op = call.op;
  if (op.integer("axis").value_or(-1) < -1 && call.has("Y") &&
      call.in("X").rank() != call.in("Y").rank())
    call.refuse("axis", "has axis {}, but the only negative axis that it accepts is -1",
                op.integer("axis").value_or(0));
  if (const std::int64_t code = op.integer("out_dtype").value_or(-1); code >= 0) {
    if (!isFloatingPoint(dataTypeFromCode(code)) && isFloatingPoint(incoming.dataType))
      call.refuse("out_dtype", "has out_dtype {}, which is not a floating-point type", code);
  }
  const VarId table = op.firstOutput("W@GRAD");
  if (op.flag("is_sparse") && call.program[table].type.kind == VarKind::DenseTensor) {
    call.refuse("is_sparse", "has is_sparse set, but `{}` is not declared as SelectedRows",
                call.program[table].name);
  }
  if (op.type == "matmul_v2_grad" && op.flag("use_mkldnn") && call.release.majorVersion() == 2 &&
      !(op.firstOutput("X@GRAD") && op.firstOutput("Y@GRAD"))) {
    call.refuse("use_mkldnn",
                "has use_mkldnn set, but the oneDNN kernel needs the gradients of both X and Y");
  }
}

/// Runs the forward op's function on the operands, and holds the incoming gradient to its result.
void checkIncoming(Call& call) {
  const Tensor incoming =
      call.in(call.has(kIncoming) ? kIncoming : Key(call.has("Y@GRAD") ? "Y@GRAD" : "Output@GRAD"));
  checkGradientAttributes(call, incoming);
  // Its kernel takes the windows from the result that it is given.
  if (call.op.flag("global_pooling") || call.op.flag("adaptive")) {
    call.numbers({{"ksize", "kernel_size"}});
    requireSameShape(call, incoming, call.in("Out"));
    return;
  }
  call.name.remove_suffix(std::string_view("_grad").size());
  call.rehearsing = true;
  findFamily(call.op, call.name).infer(call);
  call.rehearsing = false;
  if (call.rehearsed) {
    Tensor result = *call.rehearsed;
    result.var = {};
    // A reduction's gradient converts what it is given.
    if (call.op.attribute("in_dtype") == nullptr) requireSameType(call, result, incoming);
    if (!mayHaveElements(incoming, product(result.dims)) ||
        !mayHaveElements(result, product(incoming.dims))) {
      call.conflict(incoming, "is given {} as the gradient of a result of {}", call.show(incoming),
                    formatShape(result.dims));
    }
  }
}

void checkedGradient(Call& call) {
  try {
    checkIncoming(call);
  } catch (const Abandoned&) {
    call.rehearsing = false;
    call.assume();
  }
  writeGradients(call);
}

/// Given the forward op's operand or its result, which are alike.
void pointwiseGradient(Call& call) {
  const Tensor incoming = call.in(kIncoming);
  const auto forward = call.has("X") ? call.optional("X") : call.optional("Out");
  if (forward) {
    requireSameType(call, *forward, incoming);
    agree(call, incoming, product(incoming.dims), *forward, product(forward->dims),
          "numbers of elements");
  }
  call.out({"X@GRAD", "x_grad"}, Call::like(forward.value_or(incoming)));
}

/// The gradient has the elements of the incoming one, in the shape of the forward operand.
void reshapeGradient(Call& call) {
  const VarId gradient = call.op.writes.empty() ? VarId() : call.op.writes.front();
  const auto forward = call.has("X") ? call.optional("X") : gradientWithoutOperand(call, gradient);
  const Tensor incoming = call.in(kIncoming);
  if (forward) {
    agree(call, incoming, product(incoming.dims), *forward, product(forward->dims),
          "numbers of elements");
  }
  writeGradients(call);
}

void batchNormGradient(Call& call) {
  channelsLast(call, {"data_layout", "data_format"});
  for (const char* flag : {"use_global_stats", "is_test"}) {
    if (call.op.flag(flag) && !(call.has("Mean") && call.has("Variance")))
      call.refuse(flag, "has {} set, but is not given the running mean and variance", flag);
  }
  writeGradients(call);
}

void transposeGradient(Call& call) {
  constexpr Key kOrder("axis", "perm");
  const Tensor incoming = call.in(kIncoming);
  const Dims order = call.constants({kOrder});
  requireLength(call, kOrder, order, incoming.rank());
  Dims dims = incoming.dims;
  for (std::size_t i = 0; i < order.size(); ++i)
    dims[call.axis(kOrder, order[i], dims.size())] = incoming.dims[i];
  call.out({"X@GRAD", "x_grad"}, call.tensor(incoming.dataType, dims));
}

/// Its operands hold no data where it is given the copies that the forward op kept.
void einsumGradient(Call& call) {
  const Key source = call.has("InnerCache") ? Key("InnerCache") : Key("Operands", "x_shape");
  SmallVector<Tensor> gradients;
  for (const Tensor& operand : call.list(source)) gradients.add(Call::like(operand));
  call.outList({"Operands@GRAD", "x_grad"}, gradients);
}

void softmaxLossGradient(Call& call) {
  const Tensor softmax = call.in("Softmax");
  const Tensor incoming = call.in({"Loss@GRAD", "loss_grad"});
  requireSameType(call, softmax, incoming);
  const Tensor label = call.in("Label");
  if (call.flag("soft_label")) {
    requireSameType(call, softmax, label);
  } else {
    requireIndices(call, label);
  }
  const Dims loss = spliced(softmax.dims, axisAttribute(call, "axis", -1, softmax.rank()), {});
  agree(call, incoming, product(incoming.dims), softmax, product(loss), "numbers of losses");
  call.out({"Logits@GRAD", "input_grad"}, Call::like(softmax));
}

}  // namespace

void inferGradient(Call& call) { writeGradients(call); }

Families gradientOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"elementwise_add_grad add_grad elementwise_sub_grad subtract_grad elementwise_mul_grad "
       "multiply_grad matmul_grad matmul_v2_grad mul_grad conv2d_grad depthwise_conv2d_grad "
       "pool2d_grad concat_grad mean_grad reduce_mean_grad layer_norm_grad lookup_table_v2_grad "
       "embedding_grad",
       checkedGradient},
      {"relu_grad relu6_grad tanh_grad sigmoid_grad exp_grad sqrt_grad rsqrt_grad square_grad "
       "sin_grad cos_grad gelu_grad silu_grad swish_grad leaky_relu_grad hard_swish_grad "
       "hardswish_grad hard_sigmoid_grad hardsigmoid_grad softmax_grad log_softmax_grad "
       "reciprocal_grad dropout_grad",
       pointwiseGradient, Takes::Numbers},
      {"reshape2_grad reshape_grad flatten_contiguous_range_grad flatten_grad", reshapeGradient},
      {"batch_norm_grad", batchNormGradient},
      {"einsum_grad", einsumGradient},
      {"transpose_grad transpose2_grad", transposeGradient},
      {"softmax_with_cross_entropy_grad cross_entropy_with_softmax_grad", softmaxLossGradient,
       Takes::Floats},
      {"cross_entropy_grad2", inferGradient},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
