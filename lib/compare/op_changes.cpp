#include "compare/op_changes.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/deletion/eager_deletion.h"
#include "semantics/format_rules.h"

namespace proglint {
namespace {

bool isSinglePrecision(const Attribute& attribute) {
  return attribute.type == AttributeType::Float || attribute.type == AttributeType::Floats;
}

/// Releases store one attribute at different widths, which is no change.
bool sameAttributeValue(const Attribute& before, const Attribute& after) {
  const bool narrow = isSinglePrecision(before) != isSinglePrecision(after);
  const auto sameReal = [&](double was, double is) {
    const double rounding = narrow ? std::numeric_limits<float>::epsilon() * std::abs(was) : 0;
    return was == is || (std::isnan(was) && std::isnan(is)) ||
           (std::isfinite(was) && std::abs(was - is) <= rounding);
  };
  const auto one = before.real();
  const auto other = after.real();
  if (one && other && !(before.integer() && after.integer())) return sameReal(*one, *other);
  return std::ranges::equal(before.integers(), after.integers()) &&
         std::ranges::equal(before.reals(), after.reals(), sameReal) &&
         std::ranges::equal(before.texts(), after.texts());
}

struct NamedAttribute {
  std::string_view name;
  const Attribute* attribute = nullptr;
};

void listAttributes(const Op& op, std::vector<NamedAttribute>& list) {
  list.clear();
  for (const Attribute& attribute : op.attributes) {
    if (bearsOnBehavior(op, attribute)) list.push_back({attribute.name, &attribute});
  }
  // Of two with one name, Paddle takes the last.
  std::ranges::sort(list, [](const NamedAttribute& left, const NamedAttribute& right) {
    return left.name != right.name ? left.name < right.name : left.attribute > right.attribute;
  });
  list.erase(std::ranges::unique(list, {}, &NamedAttribute::name).begin(), list.end());
}

class PartnerComparison {
 public:
  PartnerComparison(Facts& before, Facts& after, const OpAlignment& alignment,
                    const ParameterChanges& parameters, OpChanges& changes)
      : before_(before.program),
        after_(after.program),
        oldFrees_(before.get<EagerDeletion>()),
        newFrees_(after.get<EagerDeletion>()),
        alignment_(alignment),
        parameters_(parameters),
        changes_(changes),
        acrossFormats_(!haveOneFormat(before_, after_)),
        leafPartners_(before_.variables.size()),
        freeSeen_(before_.variables.size()) {}

  void compare(OpPair ops) {
    const OpGraph& older = alignment_.before;
    const OpGraph& newer = alignment_.after;
    if (older.part(ops.before) != OpPart::Source &&
        (acrossFormats_ ||
         older.keys(ops.before).withAttributes != newer.keys(ops.after).withAttributes)) {
      compareAttributes(ops);
    }
    if (acrossFormats_) return;
    const OpId oldOwner = alignment_.newOf(before_[before_[ops.before].block].owner);
    const OpId newOwner = after_[after_[ops.after].block].owner;
    if (oldOwner && alignment_.oldOf(newOwner) && oldOwner != newOwner)
      changes_.relocated.push_back(ops);
    if (older.part(ops.before) != OpPart::Source) {
      forEachByKey(older.inputs(ops.before), newer.inputs(ops.after), &Terminal::key,
                   [&](const Terminal* was, const Terminal* is) { compareInput(ops, was, is); });
    }
    forEachByKey(older.outputs(ops.before), newer.outputs(ops.after), &Terminal::key,
                 [&](const Terminal* was, const Terminal* is) {
                   if (was != nullptr && is != nullptr) compareFree(was->var, is->var);
                 });
  }

 private:
  /// Across formats, only an attribute that both have, with one sort of value, means the same.
  [[nodiscard]] bool areComparable(const Attribute* was, const Attribute* is) const {
    return !acrossFormats_ ||
           (was != nullptr && is != nullptr && was->texts().empty() == is->texts().empty() &&
            !isImpliedInPir(was->name));
  }

  void compareAttributes(OpPair ops) {
    listAttributes(before_[ops.before], oldAttributes_);
    listAttributes(after_[ops.after], newAttributes_);
    const auto visit = [&](const NamedAttribute* one, const NamedAttribute* other) {
      const Attribute* was = one != nullptr ? one->attribute : nullptr;
      const Attribute* is = other != nullptr ? other->attribute : nullptr;
      if (!areComparable(was, is)) return;
      if (was != nullptr && is != nullptr && sameAttributeValue(*was, *is)) return;
      changes_.attributes.push_back({ops, (one != nullptr ? one : other)->name, was, is});
    };
    forEachByKey<NamedAttribute>(oldAttributes_, newAttributes_, &NamedAttribute::name, visit);
  }

  bool getsSameValue(const Terminal& was, const Terminal& is) {
    // An op that was removed or added explains the difference.
    if ((was.source && !alignment_.newOf(was.source)) ||
        (is.source && !alignment_.oldOf(is.source))) {
      return true;
    }
    if (was.source && is.source) {
      return was.sourceKey == is.sourceKey && (alignment_.newOf(was.source) == is.source ||
                                               alignment_.before.keys(was.source).history ==
                                                   alignment_.after.keys(is.source).history);
    }
    if (was.source || is.source) return false;
    if (before_[was.var].persistable || after_[is.var].persistable) {
      const std::string_view partner = parameters_.currentName(before_[was.var].name);
      return (partner.empty() ? before_[was.var].name : partner) == after_[is.var].name;
    }
    // No op writes them, so all that can be asked is that each always has one partner.
    VarId& first = leafPartners_[was.var];
    if (!first) first = is.var;
    return first == is.var;
  }

  void compareInput(OpPair ops, const Terminal* was, const Terminal* is) {
    if (was != nullptr && is != nullptr && getsSameValue(*was, *is)) return;
    const std::string_view slot = is != nullptr ? after_[ops.after].inputs[is->slot].name
                                                : before_[ops.before].inputs[was->slot].name;
    changes_.rewirings.push_back(
        {ops, slot, was != nullptr ? was->var : VarId(), is != nullptr ? is->var : VarId()});
  }

  void compareFree(VarId was, VarId is) {
    if (freeSeen_[was]) return;
    freeSeen_[was] = true;
    const OpPair ops{oldFrees_.freedBy(was), newFrees_.freedBy(is)};
    const OpId expected = alignment_.newOf(ops.before);
    const bool replaced = ops.before && ops.after && !expected && !alignment_.oldOf(ops.after);
    const bool same = ops.before ? expected && expected == ops.after : !ops.after;
    if (!same && !replaced) changes_.frees.push_back({ops, was, is});
  }

  const Program& before_;
  const Program& after_;
  const EagerDeletion& oldFrees_;
  const EagerDeletion& newFrees_;
  const OpAlignment& alignment_;
  const ParameterChanges& parameters_;
  OpChanges& changes_;
  bool acrossFormats_;
  IdMap<VarId, VarId> leafPartners_;
  IdMap<VarId, bool> freeSeen_;
  std::vector<NamedAttribute> oldAttributes_;
  std::vector<NamedAttribute> newAttributes_;
};

}  // namespace

OpChanges::OpChanges(Facts& before, Facts& after, const OpAlignment& alignment,
                     const ParameterChanges& parameters) {
  for (const Op& op : before.program.ops) {
    if (!alignment.newOf(op.id) && alignment.before.part(op.id) == OpPart::Work)
      removed.push_back(op.id);
  }
  PartnerComparison comparison(before, after, alignment, parameters, *this);
  for (const Op& op : after.program.ops) {
    if (const OpId old = alignment.oldOf(op.id)) {
      comparison.compare({old, op.id});
    } else if (alignment.after.part(op.id) == OpPart::Work) {
      added.push_back(op.id);
    }
  }
  // Terminals come in the order of their hashes, which differs between systems.
  std::ranges::sort(rewirings, {}, [](const Rewiring& one) {
    return std::tuple(one.ops.after, one.slot, one.after, one.before);
  });
  std::ranges::sort(frees, {}, [](const MovedFree& one) {
    return std::tuple(one.ops.after, one.after, one.before);
  });
}

}  // namespace proglint
