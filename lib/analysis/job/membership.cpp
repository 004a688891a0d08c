#include "analysis/job/membership.h"

#include <algorithm>

#include "semantics/def_use.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint::job {
namespace {

bool usesAxis(const Distribution& distribution) {
  return distribution.split || !distribution.partialAxes.empty();
}

}  // namespace

/// Paddle reshards along one axis of a mesh at a time, and gives the op that axis as its mesh.
std::vector<std::int64_t> ranksByMesh(const Program& program, const Op& op) {
  if (op.reads.empty()) return {};
  const Distribution* given = program[op.reads.front()].type.distribution;
  if (given == nullptr || !usesAxis(*given)) return {};
  const auto own = op.integers("op_dist_attr");
  const bool isLine = std::ranges::count_if(given->meshShape, [](auto n) { return n > 1; }) == 1;
  if (own.size() < 2 || (!isLine && own.size() >= given->ranks.size())) return {};
  std::vector<std::int64_t> ranks(own.begin(), own.end());
  std::ranges::sort(ranks);
  return ranks;
}

Digest membersJoinedBy(Facts& facts, const Op& op) {
  std::vector<std::string_view> addresses;
  if (const std::string_view all = op.text("endpoints").value_or(""); !all.empty()) {
    addresses = split(all, ',');
  } else if (!op.reads.empty()) {
    // Fleet may use one variable for several meetings.
    const auto writers = facts.get<DefUse>().writers(op.reads.front());
    const auto after = std::ranges::lower_bound(writers, op.id, {}, &Use::op);
    if (after == writers.begin()) return 0;
    const Op& meeting = facts.program[std::prev(after)->op];
    const auto others = meeting.texts("other_endpoints");
    addresses.assign(others.begin(), others.end());
    const auto own = meeting.text("endpoint");
    if (own && !contains(addresses, *own)) addresses.push_back(*own);
  }
  Digest members = 0;
  for (const std::string_view address : addresses) members += mixed(digestOf(address), 0);
  return members;
}

}  // namespace proglint::job
