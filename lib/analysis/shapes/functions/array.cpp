// Tensor arrays. An array's dims are those of each element, and its one value is its length.

#include <array>

#include "analysis/shapes/functions/families.h"
#include "ops/traits.h"
#include "support/text.h"

namespace proglint::shapes {
namespace {

Tensor arrayIn(Call& call, VarId var) {
  const Tensor array = call.read(var);
  if (array.kind == VarKind::DenseTensor && call.program[var].declared()) {
    call.typeConflict(array, "needs a tensor array, but is given {}", call.show(array));
  }
  if (array.kind != VarKind::TensorArray) throw Abandoned{};
  return array;
}

/// The array is the first operand in PIR.
Tensor arrayOperand(Call& call) {
  if (call.op.reads.empty()) throw Abandoned{Cause::Fault};
  return arrayIn(call,
                 call.format.positionalOperands ? call.op.reads.front() : call.op.firstInput("X"));
}

Dim lengthOf(Call& call, const Tensor& array) {
  return array.values.empty() ? call.dataDependent() : array.values[0];
}

Dim positionIn(Call& call) {
  const Tensor position = call.in("I");
  // PIR converts any number.
  if (!call.format.positionalOperands) requireType(call, position, DataType::Int64);
  requireCount(call, position, 1);
  return position.values.empty() ? call.dataDependent() : position.values[0];
}

Tensor arrayOf(Call& call, Tensor element, Dim length) {
  element = Call::like(element);
  element.kind = VarKind::TensorArray;
  element.values = call.holding(call.tensor(DataType::Int64, {}), {length}).values;
  return element;
}

void createArray(Call& call) {
  call.out(arrayOf(call, {.dataType = call.dataType("dtype", DataType::Unknown)}, 0));
}

/// An array may hold tensors of any shapes, unless it is later made into one tensor.
void checkAppended(Call& call, const Tensor& array, const Tensor& x) {
  if (!array.ranked || array.rank() == x.rank()) return;
  if (const Op* join = call.laterJoinOf(array.var)) {
    call.conflict(x, "adds {} to an array whose elements have {}, so {} cannot join them",
                  call.show(x), counted(array.rank(), "axis", "axes"), join->type);
  }
}

void writeElement(Call& call) {
  const Tensor x = call.in("X");
  const Dim position = positionIn(call);
  const VarId var =
      call.op.is(Trait::ReturnsArray) ? call.op.firstInput("array") : call.op.firstOutput("Out");
  const Tensor before = arrayIn(call, var);
  if (call.format.trustsDeclaredTypes) requireSameType(call, before, x);
  const Dim length = lengthOf(call, before);
  if (call.followsPath() && length.known() && !length.is(0) && position == length)
    checkAppended(call, before, x);
  Tensor element = x;
  if (!length.is(0)) element = call.eitherOf(Call::like(x), before);
  const Tensor after = arrayOf(call, element, larger(length, position + 1));
  call.out(after);
  call.overwrite(var, after);
}

Tensor elementOf(Call& call, const Tensor& array) {
  if (!array.ranked) throw Abandoned{Cause::Varies};
  // Gradient programs read what was never written, and get zeros of another shape.
  if (lengthOf(call, array).is(0)) call.assume();
  return call.tensor(array.dataType, array.dims);
}

void readElement(Call& call) {
  const Tensor array = arrayOperand(call);
  const Dim position = positionIn(call);
  const Dim length = lengthOf(call, array);
  // Gradient programs read past the end on purpose.
  if (call.followsPath() && !call.program.has(Trait::Gradient) && position.known() &&
      length.known() && (position.below(0) || !position.below(length.value()))) {
    call.conflict(array, "reads element {} of the array `{}`, whose length is {}", position.value(),
                  call.program[array.var].displayName(), length.value());
  }
  call.out(elementOf(call, array));
}

void arrayLength(Call& call) {
  const Dim length = lengthOf(call, arrayOperand(call));
  call.out(call.holding(call.tensor(DataType::Int64, {1}), {length}));
}

void joinElements(Call& call) {
  const Tensor array = arrayOperand(call);
  const Dim length = lengthOf(call, array);
  if (length.is(0))
    call.conflict(array, "is given the array `{}`, which is empty",
                  call.program[array.var].displayName());
  const Tensor element = elementOf(call, array);
  const bool stacks = call.flag("use_stack");
  const std::size_t axis = axisAttribute(call, "axis", 0, element.rank() + (stacks ? 1 : 0));
  Dims dims = element.dims;
  if (stacks) {
    dims.insert(axis, length);
  } else {
    const Dim all = dims[axis] * length;
    dims[axis] = dims[axis].known() ? all : call.limited(derived('a', dims[axis], length), all);
  }
  call.out(element.dataType, dims);
  call.out({"OutIndex", "out_index"}, call.tensor(DataType::Int32, {length}));
}

void sliceElement(Call& call) { call.out(elementOf(call, arrayOperand(call))); }

void hasElements(Call& call) {
  if (call.op.reads.size() != 1) call.conflict({}, "needs exactly one operand, which is its stack");
  call.out(DataType::Bool, {1});
}

/// It shortens its operand, and gives that too.
void popElement(Call& call) {
  const Tensor array = arrayOperand(call);
  const Tensor element = elementOf(call, array);
  const Tensor shorter = arrayOf(call, element, larger(lengthOf(call, array) - 1, 0));
  call.out(shorter);
  call.out("out", element);
  call.overwrite(array.var, shorter);
}

void sliceElements(Call& call) {
  const Tensor array = arrayOperand(call);
  const Dim length = lengthOf(call, array);
  const auto position = [&](Key slot) {
    const Dims given = call.numbers({slot});
    if (given.size() != 1) throw Abandoned{Cause::Fault};
    return given[0].below(0) ? larger(given[0] + length, 0) : smaller(given[0], length);
  };
  call.out(arrayOf(call, array, larger(position("ends") - position("starts"), 0)));
}

void arrayLikeOperand(Call& call) { call.out(arrayOperand(call)); }

void addArrays(Call& call) {
  const auto terms = call.read(call.op.firstInput("inputs")).members();
  if (terms.empty()) throw Abandoned{};
  Tensor total = terms[0];
  for (const Tensor& term : terms) total = call.eitherOf(total, term);
  call.out(total);
}

}  // namespace

Families arrayOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"create_array", createArray},
      {"write_to_array array_write", writeElement},
      {"read_from_array array_read", readElement},
      {"lod_array_length array_length", arrayLength},
      {"tensor_array_to_tensor array_to_tensor", joinElements},
      {"slice_array_dense", sliceElement},
      {"has_elements", hasElements},
      {"array_pop", popElement},
      {"slice_array", sliceElements},
      {"create_array_like tensor_to_array", arrayLikeOperand},
      {"add_n_array", addArrays},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
