#include "analysis/job/call.h"

#include "support/checked.h"

namespace proglint::job {

std::optional<std::int64_t> Call::elements() const {
  const auto count = hasShape ? elementCount(dims) : std::nullopt;
  return count ? std::optional(*count / what.parts) : std::nullopt;
}

std::optional<std::int64_t> Call::bytes() const {
  if (what.kind == Exchange::Barrier) return 0;
  const auto count = elements();
  if (!count || dataType == DataType::Unknown) return std::nullopt;
  return checkedMultiply(*count, elementBytes(dataType));
}

Digest Call::wire() const {
  Digest digest = what.isMessage() ? mixed(0, what.passesShape, what.parts)
                                   : mixed(1, what.kind, what.reduction, what.partner, what.size);
  for (const std::int64_t dim : dims) {
    if (dim != 1) digest = mixed(digest, dim);
  }
  return mixed(digest, dataType);
}

}  // namespace proglint::job
