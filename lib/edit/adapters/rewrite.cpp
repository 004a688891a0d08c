#include "edit/adapters/rewrite.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "targets/pitfalls/pitfalls.h"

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

std::vector<std::vector<Link>> RewriteRound::pitfallsFor(std::string_view rewrite) const {
  std::vector<std::vector<Link>> chains;
  for (Pitfall& pitfall : findPitfalls(target, facts)) {
    if (pitfall.rewrite == rewrite) std::ranges::move(pitfall.chains, std::back_inserter(chains));
  }
  return chains;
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
