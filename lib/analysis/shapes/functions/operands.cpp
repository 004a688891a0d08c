#include "analysis/shapes/functions/operands.h"

#include <algorithm>

#include "ops/traits.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint::shapes {
namespace {

/// Of two sizes that are equal at run time.
Dim betterKnown(Dim first, Dim second) {
  if (first.known() || second.known()) return first.known() ? first : second;
  if (first.bounded() || second.bounded())
    return !first.most() || (second.most() && second.most() < first.most()) ? second : first;
  return second.origin().cause() < first.origin().cause() ? second : first;
}

/// Paddle's predictor turns the weights of quantised models into what the kernel takes.
bool comparable(DataType type) {
  return type != DataType::Unknown && type != DataType::Int8 && type != DataType::UInt8;
}

}  // namespace

void requireRank(Call& call, const Tensor& operand, std::size_t least, std::size_t most) {
  if (operand.rank() >= least && operand.rank() <= most) return;
  const bool few = operand.rank() < least;
  const std::string_view bound = few ? "at least " : "at most ";
  call.conflict(operand, "needs {}{}, but is given {}", least == most ? "" : bound,
                counted(few ? least : most, "dimension"), call.show(operand));
}

Tensor ranked(Call& call, Key slot, std::size_t rank) {
  const Tensor operand = call.in(slot);
  requireRank(call, operand, rank);
  return operand;
}

void requireType(Call& call, const Tensor& operand, DataType type) {
  if (operand.dataType == type || operand.dataType == DataType::Unknown) return;
  call.typeConflict(operand, "needs {}, but is given {}", dataTypeName(type), call.show(operand));
}

void requireIndices(Call& call, const Tensor& operand) {
  if (operand.dataType != DataType::Bool && !isFloatingPoint(operand.dataType)) return;
  call.refuseAsIndices(operand);
}

void requireSameType(Call& call, const Tensor& first, const Tensor& second) {
  if (first.dataType == second.dataType) return;
  if (!comparable(first.dataType) || !comparable(second.dataType)) return;
  // A parameter's type was chosen with the model; the other operand is more likely the stray one.
  const bool blameFirst =
      call.program[second.var].persistable && !call.program[first.var].persistable;
  call.typeConflict(blameFirst ? first : second, "needs one data type, but is given {} and {}",
                    call.show(first), call.show(second));
}

DataType sharedType(Call& call, const Tensor& first, const Tensor& second) {
  const Variable& chooser = call.program[second.var];
  // The predictor fuses a product with a weight into an op that converts nothing.
  const bool converts =
      call.op.is(Trait::ConvertsOperands) &&
      call.program[first.var].type.dataType != chooser.type.dataType &&
      !(call.op.is(Trait::MatrixProduct) && chooser.persistable && call.isExport());
  if (converts) return second.dataType;
  requireSameType(call, first, second);
  return first.dataType;
}

bool mayHaveElements(const Tensor& operand, Dim count) {
  Dim step = 1;
  for (const Dim dim : operand.dims) step = dim.known() ? step * dim : step;
  return !differ(count, product(operand.dims)) && !differ(count, count / step * step);
}

void requireCount(Call& call, const Tensor& operand, Dim count) {
  if (mayHaveElements(operand, count)) return;
  call.conflict(operand, "needs {}, but is given {}", counted(count.value(), "element"),
                call.show(operand));
}

Dim agree(Call& call, const Tensor& first, Dim mine, const Tensor& second, Dim theirs,
          std::string_view what) {
  if (differ(mine, theirs)) {
    call.conflict(first, "cannot combine {} and {}: the {} are {} and {}", call.show(first),
                  call.show(second), what, mine.value(), theirs.value());
  }
  if (outOfProportion(mine, theirs)) {
    call.conflict(first,
                  "cannot combine {} and {}: the {} are different multiples of one dynamic size",
                  call.show(first), call.show(second), what);
  }
  call.fixes(first, mine, theirs);
  call.fixes(second, theirs, mine);
  return betterKnown(mine, theirs);
}

Dims requireSameShape(Call& call, const Tensor& first, const Tensor& second) {
  agree(call, first, std::ssize(first.dims), second, std::ssize(second.dims), "ranks");
  Dims dims;
  for (std::size_t i = 0; i < first.rank(); ++i) {
    dims.add(agree(call, first, first.dims[i], second, second.dims[i], "sizes along one axis"));
  }
  return dims;
}

Dims broadcast(Call& call, const Tensor& first, DimSpan mine, const Tensor& second,
               DimSpan theirs) {
  Dims dims;
  for (std::size_t left = std::max(mine.size(), theirs.size()); left > 0; --left) {
    const Dim a = left <= mine.size() ? mine[mine.size() - left] : 1;
    const Dim b = left <= theirs.size() ? theirs[theirs.size() - left] : 1;
    if (a == b || a.is(1) || b.is(1)) {
      dims.add(a.is(1) ? b : a);
    } else if (differ(a, b)) {
      call.conflict(second, "cannot broadcast {} with {}: the sizes {} and {} do not match",
                    call.show(first), call.show(second), a.value(), b.value());
    } else if (a.known() || b.known()) {
      const Dim fixed = betterKnown(a, b);
      const Dim dynamic = a.known() ? b : a;
      if (call.wouldBake(dynamic)) {
        call.bakes(a.known() ? second : first, dynamic,
                   fmt::format("broadcasts {} with {}, so the dynamic size must be {} or 1",
                               call.show(first), call.show(second), fixed.value()));
      }
      dims.add(fixed);
    } else {
      dims.add(larger(a, b));
    }
  }
  return dims;
}

void requireDeclaredAs(Call& call, std::span<const VarId> vars, std::span<const Type> types) {
  // Paddle's check of a list is content with one axis that agrees, and that of a loop needs all.
  const auto agrees = [&](const Type& one, const Type& other) {
    if (one.dims.size() != other.dims.size()) return false;
    std::size_t axes = 0;
    for (std::size_t i = 0; i < one.dims.size(); ++i)
      axes += one.dims[i] == other.dims[i] || one.dims[i] < 0 || other.dims[i] < 0 ? 1 : 0;
    return axes == one.dims.size() || (axes > 0 && call.op.is(Trait::MakesList));
  };
  for (std::size_t i = 0; i < std::min(vars.size(), types.size()); ++i) {
    const Variable& var = call.program[vars[i]];
    if (var.type.kind != VarKind::DenseTensor || types[i].kind != VarKind::DenseTensor) continue;
    const bool sameType = var.type.dataType == types[i].dataType;
    if (sameType && agrees(var.type, types[i])) continue;
    if (!call.isExport()) return;
    const std::string message =
        fmt::format("declares {} for `{}`, which is declared as {}", formatType(types[i]),
                    var.displayName(), formatType(var.type));
    if (sameType) call.conflict({.var = var.id}, "{}", message);
    call.typeConflict({.var = var.id}, "{}", message);
  }
}

std::int64_t positive(Call& call, Key key, std::int64_t fallback) {
  const std::int64_t value = call.integer(key, fallback);
  if (value <= 0) call.refuse(key, "has {} {}, which must be above 0", call.spelling(key), value);
  return value;
}

void requireWithin(Call& call, Key key, double least, double most) {
  const auto value = static_cast<float>(call.real(key, least));
  if (value >= static_cast<float>(least) && value <= static_cast<float>(most)) return;
  call.refuse(key, "has {} {}, which must be between {} and {}", call.spelling(key), value, least,
              most);
}

void requireLength(Call& call, Key key, const Dims& list, std::size_t length) {
  if (list.size() == length) return;
  call.refuse(key, "has {} {}, but needs {}", call.spelling(key), formatShape(list),
              counted(length, "number"));
}

void requireOneDnnType(Call& call, std::initializer_list<std::string_view> types) {
  if (call.release.majorVersion() == 2) call.choice("mkldnn_data_type", types);
}

bool channelsLast(Call& call, Key key) {
  const std::string_view layout = call.text(key, "NCHW");
  if (layout == "NCHW") return false;
  std::string upper(layout);
  for (char& letter : upper) {
    if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
  }
  if (!isOneOf(upper, {"NCHW", "NHWC", "NCDHW", "NDHWC", "ANYLAYOUT", "MKLDNNLAYOUT",
                       "ONEDNNLAYOUT", "UNDEFINED(ANYLAYOUT)", "STRIDED"})) {
    call.refuse(key, "has {} \"{}\", which is not a data layout", call.spelling(key), layout);
  }
  return upper == "NHWC" || upper == "NDHWC";
}

DataType realType(DataType type) {
  if (type == DataType::Complex64) return DataType::Float32;
  return type == DataType::Complex128 ? DataType::Float64 : type;
}

DataType complexType(DataType type) {
  if (type == DataType::Float32) return DataType::Complex64;
  return type == DataType::Float64 ? DataType::Complex128 : type;
}

Tensor fusedReshape(Call& call, const Tensor& x, Key shape) {
  Dims dims = call.constants({shape});
  if (dims.empty()) return x;
  for (std::size_t i = 0; i < std::min(dims.size(), x.rank()); ++i) {
    if (dims[i].is(0)) dims[i] = x.dims[i];
  }
  for (Dim& dim : dims) {
    if (!dim.is(-1)) continue;
    dim = 1;
    dim = exactQuotient(product(x.dims), product(dims));
  }
  return call.tensor(x.dataType, dims);
}

Tensor reordered(Call& call, const Tensor& x, Key order) {
  const Dims axes = call.constants({order});
  if (axes.empty()) return x;
  requireLength(call, order, axes, x.rank());
  Dims dims;
  for (const Dim axis : axes) dims.add(x.dims[call.axis(order, axis, x.rank())]);
  return call.tensor(x.dataType, dims);
}

Dims withLeadingOnes(DimSpan dims, std::size_t rank) {
  Dims longer = Dims::repeated(rank - std::min(rank, dims.size()), 1);
  longer.append(dims);
  return longer;
}

Dim diagonalLength(Dim rows, Dim columns, Dim offset) {
  return larger(smaller(rows + smaller(offset, 0), columns - larger(offset, 0)), 0);
}

Dims spliced(DimSpan dims, std::size_t axis, const Dims& replacement) {
  Dims result = dims.first(std::min(axis, dims.size()));
  result.append(replacement);
  if (axis < dims.size()) result.append(dims.subspan(axis + 1));
  return result;
}

}  // namespace proglint::shapes
