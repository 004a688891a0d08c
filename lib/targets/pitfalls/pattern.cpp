#include "targets/pitfalls/pattern.h"

#include <algorithm>
#include <utility>

#include "ops/traits.h"
#include "semantics/def_use.h"
#include "support/contains.h"
#include "support/sorted_rows.h"
#include "support/text.h"

namespace proglint {

Pattern::Pattern(std::string_view text) : steps_(1) {
  for (std::string_view word : split(text, ' ')) {
    Step& step = steps_.back();
    if (word == ">" || word == ">>") {
      step.shared = word == ">>";
      steps_.emplace_back();
    } else if (step.types.empty()) {
      step.optional = word.ends_with('?');
      word.remove_suffix(step.optional ? 1 : 0);
      step.types = split(word, '|');
    } else {
      step.conditions.emplace_back(word);
    }
  }
}

bool Pattern::mayOccur(std::string_view text, std::span<const std::string_view> types) {
  for (bool startsStep = true; !text.empty();) {
    std::string_view word = takeUntil(text, ' ');
    if (!std::exchange(startsStep, word.starts_with('>')) || word.ends_with('?')) continue;
    while (!std::ranges::binary_search(types, takeUntil(word, '|'))) {
      if (word.empty()) return false;
    }
  }
  return true;
}

bool Pattern::mayEndIn(std::string_view type) const { return contains(steps_.back().types, type); }

std::vector<Link> Pattern::match(Facts& facts, const Op& last) const {
  std::vector<Link> chain;
  matchOp(facts, last, steps_.size(), chain);
  return chain;
}

// NOLINTBEGIN(misc-no-recursion): each call has fewer steps left.
bool Pattern::matchValue(Facts& facts, VarId value, std::size_t count,
                         std::vector<Link>& chain) const {
  const Op* producer = producerOf(facts, value);
  if (producer == nullptr) return false;
  const bool readOnce = facts.get<DefUse>().readers(value).size() == 1;
  for (; count > 0; --count) {
    const Step& step = steps_[count - 1];
    if ((readOnce || step.shared) && matchOp(facts, *producer, count, chain)) return true;
    if (!step.optional) break;
  }
  return false;
}

bool Pattern::matchOp(Facts& facts, const Op& op, std::size_t count,
                      std::vector<Link>& chain) const {
  const Step& step = steps_[count - 1];
  if (!contains(step.types, op.type)) return false;
  if (op.reads.empty() && !op.is(Trait::FillsWithValue)) return false;
  const auto continues = [&](VarId operand) {
    const Link link{&op, operand};
    const auto holds = [&](const Condition& condition) { return condition.holds(facts, link); };
    // The ops before it rule out more than its conditions do, and sooner.
    const std::size_t length = chain.size();
    if (count > 1 && !matchValue(facts, operand, count - 1, chain)) return false;
    const bool fits = std::ranges::all_of(step.conditions, holds);
    fits ? chain.push_back(link) : chain.resize(length);
    return fits;
  };
  if (count == 1) return continues(op.reads.empty() ? VarId() : op.reads.front());
  if (!op.is(Trait::MakesList) || steps_[count - 2].shared) {
    return std::ranges::any_of(op.reads, continues);
  }
  // A pass fuses across a list only if every member fits.
  const std::size_t before = chain.size();
  if (std::ranges::all_of(op.reads, continues)) return true;
  chain.resize(before);
  return false;
}
// NOLINTEND(misc-no-recursion)

}  // namespace proglint
