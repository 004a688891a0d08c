// How a Call reads attributes, and the operands that stand in for them.

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "analysis/shapes/functions/operands.h"
#include "support/contains.h"

namespace proglint::shapes {
namespace {

template <class Value>
Value orAbandon(const std::optional<Value>& value) {
  if (!value) throw Abandoned{Cause::Fault};
  return *value;
}

}  // namespace

const Attribute* Call::attribute(Key key) const {
  const Attribute* found = op.attribute(spelling(key));
  if (found == nullptr && !format.checksAttributes && !key.pir.empty())
    throw Abandoned{Cause::Fault};
  return found;
}

std::int64_t Call::integer(Key key, std::int64_t fallback) const {
  const Attribute* found = attribute(key);
  return found == nullptr ? fallback : orAbandon(found->integer());
}

bool Call::flag(Key key, bool fallback) const { return integer(key, fallback ? 1 : 0) != 0; }

double Call::real(Key key, double fallback) const {
  const Attribute* found = attribute(key);
  return found == nullptr ? fallback : orAbandon(found->real());
}

std::string_view Call::text(Key key, std::string_view fallback) const {
  const Attribute* found = attribute(key);
  return found == nullptr ? fallback : orAbandon(found->text());
}

std::string_view Call::choice(Key key, std::initializer_list<std::string_view> choices) {
  const std::string_view chosen = text(key, *choices.begin());
  if (!contains(choices, chosen)) {
    refuse(key, "has {} \"{}\", which is not one of {}", spelling(key), chosen,
           fmt::join(choices.begin(), choices.end(), ", "));
  }
  return chosen;
}

DataType Call::dataType(Key key, DataType fallback) {
  const Attribute* found = attribute(key);
  if (found == nullptr) return fallback;
  if (const auto spelt = found->text()) {
    const DataType type = dataTypeNamed(*spelt);
    return type == DataType::Unknown ? fallback : type;
  }
  const std::int64_t code = orAbandon(found->integer());
  if (code < 0 && fallback != DataType::Unknown) return fallback;
  if (dataTypeFromCode(code) == DataType::Unknown) {
    refuse(key, "has {} {}, which is not the code of a data type", spelling(key), code);
  }
  return dataTypeFromCode(code);
}

Dims Call::contents(const Tensor& tensor) {
  Dims values = tensor.values;
  for (const double real : tensor.reals) {
    values.add(std::abs(real) < 9e18 ? Dim(static_cast<std::int64_t>(real)) : dataDependent());
  }
  if (!values.empty()) return values;
  const Dim count = product(tensor.dims);
  if (!count.below(kMaxValues + 1)) throw Abandoned{Cause::Data};
  for (std::int64_t i = 0; i < count.value(); ++i) values.add(dataDependent());
  return values;
}

std::optional<Key> Call::filledSlot(const Source& source) const {
  // Loading turns an attribute that names variables into a slot.
  for (const Key slot : {Key(source.firstSlot, source.name.pir), Key(source.secondSlot, {}),
                         Key(source.name.desc, {})}) {
    if (!spelling(slot).empty() && has(slot)) return slot;
  }
  return std::nullopt;
}

Tensor Call::single(Key slot) {
  const Tensor operand = in(slot);
  if (std::ranges::any_of(operand.dims, [](Dim dim) { return differ(dim, 1); })) {
    conflict(operand, "takes one number as {}, but is given {}", spelling(slot), show(operand));
  }
  return operand;
}

Dims Call::numbers(const Source& source) {
  if (const auto slot = filledSlot(source)) {
    Dims values;
    for (const Tensor& part : tensorsIn(*slot)) {
      requireIndices(*this, part);
      values.append(contents(part));
    }
    return values;
  }
  const Attribute* found = attribute(source.name);
  if (found == nullptr) return {};
  if (found->text() || !found->texts().empty() || !found->reals().empty()) {
    throw Abandoned{Cause::Fault};
  }
  Dims values;
  for (const std::int64_t value : found->integers()) values.add(value);
  return values;
}

Dim Call::number(const Source& source, std::int64_t fallback) {
  if (const auto slot = filledSlot(source)) return contents(single(*slot))[0];
  const Dims values = numbers(source);
  if (values.size() > 1) throw Abandoned{Cause::Fault};
  return values.empty() ? fallback : values[0];
}

std::optional<double> Call::scalar(const Source& source, double fallback) {
  if (const auto slot = filledSlot(source)) {
    const Tensor operand = single(*slot);
    if (operand.reals.size() == 1) return operand.reals[0];
    if (operand.values.size() != 1 || !operand.values[0].known()) return std::nullopt;
    return static_cast<double>(operand.values[0].value());
  }
  return real(source.name, fallback);
}

Dims Call::constants(const Source& source) {
  Dims values = numbers(source);
  if (!allKnown(values)) throw Abandoned{Cause::Data};
  return values;
}

std::size_t Call::axis(Key key, Dim value, std::size_t rank) {
  if (!value.known()) throw Abandoned{Cause::Data};
  const auto count = static_cast<std::int64_t>(rank);
  if (value.value() < -count || value.value() >= count) {
    if (count == 0)
      refuse(key, "has {} {}, but its operand is a scalar", spelling(key), value.value());
    refuse(key, "has {} {}, outside the range from {} to {} that its operand's rank allows",
           spelling(key), value.value(), -count, count - 1);
  }
  return value.value() < 0 ? value.value() + count : value.value();
}

}  // namespace proglint::shapes
