#include "analysis/shapes/call.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/shapes/engine.h"
#include "ops/traits.h"
#include "semantics/def_use.h"
#include "semantics/format_rules.h"
#include "semantics/roles.h"
#include "support/contains.h"

namespace proglint::shapes {
namespace {

/// `PriorBox` and `prior_box` are alike.
bool spelledAlike(std::string_view left, std::string_view right) {
  for (std::size_t i = 0, k = 0;; ++i, ++k) {
    if (i < left.size() && left[i] == '_') ++i;
    if (k < right.size() && right[k] == '_') ++k;
    if (i == left.size() || k == right.size()) return i == left.size() && k == right.size();
    if ((left[i] | ' ') != (right[k] | ' ')) return false;
  }
}

/// Not if another op computes with it as a real number. Nor for an embedding, whose layer refuses
/// such an input, so that only an edit of the file declares it so.
bool mayBeFedIntegers(Facts& facts, VarId input) {
  return std::ranges::none_of(facts.get<DefUse>().readers(input), [&](const Use& use) {
    const Op& reader = facts.program[use.op];
    const bool takesFloats = findFamily(reader, plainName(reader)).takes == Takes::Floats;
    return reader.is(Trait::EmbeddingLookup, Trait::MatrixProduct) ||
           (takesFloats && use.slot == 0 && !reader.is(Trait::Gradient));
  });
}

}  // namespace

bool hasKernel(Takes takes, DataType type) {
  // Quantised models give int8 to kernels that only some libraries have.
  const bool whole = type == DataType::Int32 || type == DataType::Int64;
  switch (takes) {
    case Takes::Numbers:
      return type != DataType::Bool;
    case Takes::Floats:
      return type != DataType::Bool && !whole;
    case Takes::Integers:
      return type != DataType::Bool && !isFloatingPoint(type);
    case Takes::BoolsAndIntegers:
      return !isFloatingPoint(type);
    default:
      return true;
  }
}

Call::Call(Engine& engine, const Op& called, Takes takes)
    : op(called),
      program(engine.program),
      release(engine.facts.opSet.release()),
      format(formatRules(engine.program)),
      name(plainName(called)),
      engine_(engine),
      takes_(takes) {}

const Slot* Call::slotIn(std::span<const Slot> slots, Key key) const {
  const std::string_view wanted = spelling(key);
  if (wanted.empty()) return nullptr;
  // Shape functions do this more than anything else, so the cheap tests come first.
  const auto startsAlike = [&](const Slot& slot) {
    return !slot.name.empty() && (slot.name.front() | ' ') == (wanted.front() | ' ');
  };
  for (const Slot& slot : slots) {
    if (slot.name.size() == wanted.size() && startsAlike(slot) && slot.name == wanted) return &slot;
  }
  for (const Slot& slot : slots) {
    if (startsAlike(slot) && spelledAlike(slot.name, wanted)) return &slot;
  }
  return nullptr;
}

bool Call::followsPath() const { return engine_.followsPath(); }

bool Call::isExport() const { return engine_.facts.get<Roles>().isExport(); }

bool Call::isRead() const {
  const auto& uses = engine_.facts.get<DefUse>();
  return std::ranges::any_of(op.writes, [&](VarId var) { return !uses.readers(var).empty(); });
}

const Op* Call::laterJoinOf(VarId array) const {
  constexpr std::size_t kMostReaders = 64;
  const auto readers = engine_.facts.get<DefUse>().readers(array);
  const OpId here = program.enclosingOp(op.id, program.topBlock().id);
  for (const Use& use : readers.first(std::min(readers.size(), kMostReaders))) {
    const Op& reader = program[use.op];
    if (reader.is(Trait::JoinsArray) && reader.block.index() == 0 && here && here < use.op)
      return &reader;
  }
  return nullptr;
}

bool Call::has(Key slot) const {
  const Slot* found = slotIn(op.inputs, slot);
  return found != nullptr && !found->vars.empty() && found->vars.front() &&
         program[found->vars.front()].type.kind != VarKind::Null;
}

Tensor Call::read(VarId var) {
  Tensor tensor = engine_.valueOf(var);
  tensor.var = var;
  trusted_ = trusted_ && tensor.trusted;
  return tensor;
}

Tensor Call::dense(Tensor tensor) {
  if (!tensor.ranked || tensor.kind == VarKind::TensorArray) {
    throw Abandoned{std::max(tensor.rankOrigin.cause(), Cause::Varies)};
  }
  if (!hasKernel(std::exchange(takes_, Takes::Anything), tensor.dataType)) {
    typeConflict(tensor, "has no kernel for the data type of {}", show(tensor));
  }
  tensor.mostElement = -1;
  return tensor;
}

Tensor Call::in(Key slot) {
  const Slot* found = slotIn(op.inputs, slot);
  if (found == nullptr || found->vars.size() != 1 || !found->vars.front())
    throw Abandoned{Cause::Fault};
  const auto vars = found->vars;
  const Tensor tensor = read(vars.front());
  if (tensor.kind >= VarKind::Vector || tensor.kind == VarKind::TensorArray) {
    if (!format.positionalOperands) throw Abandoned{};
    typeConflict(tensor, "takes a tensor as {}, but is given {}", found->name, show(tensor));
  }
  return dense(tensor);
}

std::optional<Tensor> Call::optional(Key slot) {
  return has(slot) ? std::optional(in(slot)) : std::nullopt;
}

std::span<const Tensor> Call::list(Key slot) {
  if (format.positionalOperands && has(slot)) {
    const Tensor operand = read(slotIn(op.inputs, slot)->vars.front());
    if (operand.kind == VarKind::DenseTensor)
      typeConflict(operand, "needs a list of values, but is given {}", show(operand));
  }
  return tensorsIn(slot);
}

std::span<const Tensor> Call::tensorsIn(Key slot) {
  if (!has(slot)) throw Abandoned{Cause::Fault};
  std::vector<Tensor>& tensors = engine_.scratch;
  tensors.clear();
  for (const VarId var : slotIn(op.inputs, slot)->vars) {
    const Tensor tensor = read(var);
    if (tensor.kind != VarKind::Vector) tensors.push_back(dense(tensor));
    if (!engine_.mayGoThrough(op, tensor)) throw Abandoned{};
    for (const Tensor& member : tensor.members()) tensors.push_back(dense(member));
  }
  if (tensors.empty()) throw Abandoned{};
  return tensors;
}

Tensor Call::tensor(DataType type, const Dims& dims) const {
  if (dims.size() > kMaxRank) throw Abandoned{};
  const auto stored = engine_.arena().copy(dims.view());
  for (Dim& dim : stored) {
    if (dim.below(0)) throw Abandoned{Cause::Fault};
    if (engine_.seeksLargest) dim = engine_.asDimension(dim);
    if (!dim.known() && dim.origin().place() == Origin::kNowhere &&
        dim.origin().cause() == Cause::Overflow) {
      dim = Dim::unknown(Origin(Cause::Overflow, op.id.index()), &dim - stored.data());
    }
  }
  return {.dataType = type, .ranked = true, .dims = stored};
}

Tensor Call::like(Tensor tensor) {
  tensor.values = {};
  tensor.reals = {};
  tensor.mostElement = -1;
  return tensor;
}

Tensor Call::holding(Tensor tensor, const Dims& values) const {
  tensor = like(tensor);
  if (isFloatingPoint(tensor.dataType)) return holdingUnknown(tensor, values);
  if (values.size() <= kMaxValues &&
      product(tensor.dims).is(static_cast<std::int64_t>(values.size()))) {
    tensor.values = engine_.arena().copy(values.view());
  }
  return tensor;
}

Tensor Call::holdingReals(Tensor tensor, std::span<const double> reals) const {
  tensor = like(tensor);
  if (reals.size() > kMaxValues) return tensor;
  if (isFloatingPoint(tensor.dataType)) {
    if (product(tensor.dims).is(static_cast<std::int64_t>(reals.size()))) {
      tensor.reals = engine_.arena().copy(reals);
    }
    return tensor;
  }
  Dims values;
  for (const double real : reals) {
    if (!(std::abs(real) < 9e18)) return tensor;
    const bool isBool = tensor.dataType == DataType::Bool;
    values.add(isBool ? std::int64_t{real != 0} : static_cast<std::int64_t>(real));
  }
  return holding(tensor, values);
}

Tensor Call::holdingUnknown(Tensor tensor, DimSpan sources) const {
  tensor = like(tensor);
  const Dim count = product(tensor.dims);
  if (allKnown(sources) || !count.below(kMaxValues + 1)) return tensor;
  Dim all = op.id.index();
  for (const Dim source : sources) all = source.known() ? all : derived('?', all, source);
  const auto values = engine_.arena().make<Dim>(count.value());
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = derived('#', all, static_cast<std::int64_t>(i));
  tensor.values = values;
  return tensor;
}

void Call::write(const VarId& var, Tensor result) {
  if (rehearsing) return;
  result.trusted = result.trusted && trusted_;
  if (engine_.seeksLargest) engine_.boundContents(*this, result, &var == op.writes.data());
  engine_.setResult(op, &var - op.writes.data(), result);
}

void Call::overwrite(VarId operand, Tensor value) {
  value.trusted = value.trusted && trusted_;
  if (engine_.seeksLargest) engine_.boundContents(*this, value, true);
  engine_.assign(operand, engine_.keep(value));
}

Tensor Call::eitherOf(const Tensor& first, const Tensor& second) const {
  return engine_.join(op, first, second, 0);
}

void Call::out(const Tensor& result) {
  if (rehearsing) rehearsed = result;
  if (format.positionalOperands) {
    if (!op.writes.empty()) write(op.writes.front(), result);
    return;
  }
  for (const Slot& slot : op.outputs) {
    const bool isMain = isOneOf(slot.name, {"Out", "out", "Output", "Y"}) || op.outputs.size() == 1;
    if (isMain && !slot.vars.empty()) write(slot.vars.front(), result);
  }
}

void Call::out(Key slot, const Tensor& result) {
  const Slot* found = slotIn(op.outputs, slot);
  if (found != nullptr && !found->vars.empty()) write(found->vars.front(), result);
}

void Call::outList(Key slot, std::span<const Tensor> results) {
  const Slot* found = slotIn(op.outputs, slot);
  if (found == nullptr) return;
  if (format.positionalOperands)
    return write(found->vars.front(), engine_.listOf(results, trusted_));
  for (std::size_t i = 0; i < std::min(results.size(), found->vars.size()); ++i) {
    write(found->vars[i], results[i]);
  }
}

std::size_t Call::outCount(Key slot) const {
  const Slot* found = slotIn(op.outputs, slot);
  if (found == nullptr) return 0;
  return format.positionalOperands ? program[found->vars.front()].type.memberCount
                                   : found->vars.size();
}

std::string Call::show(const Tensor& operand) const {
  if (!operand.var) return formatTensor(operand);
  return fmt::format("`{}` ({})", program[operand.var].displayName(), formatTensor(operand));
}

void Call::fail(ShapeProblem::Kind kind, VarId var, std::string_view attribute,
                std::string_view what) {
  if (trusted_) {
    engine_.record({kind, op.id, var, attribute, fmt::format("{} {}", op.type, what)});
  }
  throw Abandoned{Cause::Fault};
}

void Call::refuseAsIndices(const Tensor& operand) {
  if (trusted_) {
    // Only a ProgramDesc's executor holds what is fed to the declared type.
    engine_.record(
        {.kind = ShapeProblem::Kind::DataType,
         .op = op.id,
         .var = operand.var,
         .message = fmt::format("{} needs integers, but is given {}", op.type, show(operand)),
         .unlessFedOtherwise = !format.declaresVariables && engine_.isInput(operand.var) &&
                               mayBeFedIntegers(engine_.facts, operand.var)});
  }
  throw Abandoned{Cause::Fault};
}

bool Call::wouldBake(Dim dim) const { return trusted_ && engine_.isFreeInputDim(op, dim); }

void Call::bakes(const Tensor& operand, Dim dim, const std::string& how) {
  if (!wouldBake(dim)) return;
  engine_.recordBaked(op, operand.var, dim, fmt::format("{} {}", op.type, how));
}

void Call::fixes(const Tensor& operand, Dim dim, Dim size) {
  if (!size.known() || !wouldBake(dim)) return;
  bakes(operand, dim,
        fmt::format("needs a dynamic dimension of {} to be {}", show(operand), size.value()));
}

}  // namespace proglint::shapes
