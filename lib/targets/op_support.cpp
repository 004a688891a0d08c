#include "targets/op_support.h"

#include <algorithm>

#include "ops/traits.h"
#include "support/contains.h"
#include "support/text.h"
#include "targets/op_list.h"
#include "targets/op_use.h"

namespace proglint {
namespace {

struct TypeSupport {
  /// Why every op of the type is refused; empty if it is not.
  std::string refusal;
  std::vector<OpUse> refused;
  std::vector<OpUse> doubted;
};

/// Empty if the op's absence is no fault of the program or belongs to another rule.
std::string absenceFromPaddle(const Target& target, const Op& op,
                              std::span<const std::string> customOps) {
  const auto hasIt = [&](const Target& release) { return hasOp(release, op); };
  if (isInCustomDialect(op.type) || isListedCustomOp(op, customOps) ||
      std::ranges::any_of(newerReleases(target), hasIt)) {
    return "";
  }
  const auto older = olderReleases(target);
  const auto last = std::ranges::find_if(older, hasIt);
  return last == older.end() ? "is not in any release of Paddle"
                             : "was removed after " + last->label;
}

std::string absenceFromConverter(const Target& target, const Op& op) {
  const auto devices = target.profile.words("op", op.type);
  if (!devices.empty()) return "is supported only on " + quotedList(devices, devices.size());
  return target.isOpList() ? "is not listed" : "is not supported";
}

std::vector<OpUse> usesOf(const Target& target, std::string_view fact, const Op& op) {
  const auto words = target.profile.words(fact, op.type);
  return {words.begin(), words.end()};
}

TypeSupport supportOf(const Target& target, const Op& op, std::span<const std::string> customOps) {
  if (!hasOp(target, op)) {
    return {target.isPaddle() ? absenceFromPaddle(target, op, customOps)
                              : absenceFromConverter(target, op)};
  }
  return {.refused = usesOf(target, "refuses", op), .doubted = usesOf(target, "doubts", op)};
}

}  // namespace

bool hasOp(const Target& target, const Op& op) {
  if (target.isOpList()) return opListAllows(target, op);
  const auto devices = target.profile.find("op", op.type);
  return devices && (devices->empty() || contains(split(*devices, ' '), target.device));
}

Obstacles opObstacles(const Target& target, const Program& program,
                      std::span<const std::string> customOps) {
  const auto types =
      perOpType(program, [&](const Op& op) { return supportOf(target, op, customOps); });
  ObstacleTally tally;
  for (const Op& op : program.ops) {
    const TypeSupport& support = types[op.typeIndex];
    if (!support.refusal.empty()) tally.add(op, support.refusal);
    for (const OpUse& use : support.refused) {
      if (use.describes(program, op)) tally.add(op, use.phrase());
    }
    for (const OpUse& use : support.doubted) {
      if (use.describes(program, op)) tally.add(op, use.phrase(), false);
    }
  }
  return std::move(tally).take();
}

}  // namespace proglint
