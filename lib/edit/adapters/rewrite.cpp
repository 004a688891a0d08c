#include "edit/adapters/rewrite.h"

#include <array>
#include <utility>

namespace proglint {

void RewriteRound::record(const Op& op, std::string what) const {
  changes.push_back({.kind = FixKind::Target,
                     .place = origins[op.id.index()],
                     .opType = std::string(op.type),
                     .detail = std::move(what)});
}

void RewriteRound::record(std::string what) const {
  changes.push_back({.kind = FixKind::Target, .detail = std::move(what)});
}

std::span<const Rewrite> allRewrites() {
  static constexpr auto kAll = std::to_array<Rewrite>({
#define PROGLINT_REWRITE(format, name) {format, rewrites::name},
#include "edit/adapters/rewrites.inc"
#undef PROGLINT_REWRITE
  });
  return kAll;
}

}  // namespace proglint
