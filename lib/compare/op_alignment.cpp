#include "compare/op_alignment.h"

#include <algorithm>

#include "compare/sequences.h"

namespace proglint {
namespace {

using KeyedOp = std::pair<std::uint64_t, OpId>;

std::vector<KeyedOp> unpairedByKey(const OpGraph& graph, const IdMap<OpId, OpId>& partners,
                                   std::uint64_t OpKeys::*key) {
  std::vector<KeyedOp> found;
  for (const Op& op : graph.program.ops) {
    const std::uint64_t value = graph.keys(op.id).*key;
    if (value != 0 && !partners[op.id]) found.emplace_back(value, op.id);
  }
  std::ranges::sort(found);
  return found;
}

bool hasTwin(std::span<const KeyedOp> all, const KeyedOp* one) {
  return (one != all.data() && (one - 1)->first == one->first) ||
         (one != &all.back() && (one + 1)->first == one->first);
}

/// The ops of one side that lie between two partners and have none themselves.
struct AlignmentGap {
  const OpGraph& graph;
  const IdMap<OpId, OpId>& partners;
  std::vector<OpId> ops;
  std::vector<std::uint64_t> keys;

  void collect(std::uint32_t begin, std::uint32_t end, std::uint64_t OpKeys::*key,
               bool withConstants) {
    ops.clear();
    keys.clear();
    for (std::uint32_t index = begin; index < end; ++index) {
      const OpId op(index);
      if (partners[op] || graph.part(op) == OpPart::Glue) continue;
      if (!withConstants && graph.program[op].reads.empty()) continue;
      ops.push_back(op);
      keys.push_back(graph.keys(op).*key);
    }
  }
};

}  // namespace

OpAlignment::OpAlignment(const OpGraph& older, const OpGraph& newer)
    : before(older),
      after(newer),
      newOf_(older.program.ops.size()),
      oldOf_(newer.program.ops.size()) {
  pairByKey(&OpKeys::history, true);
  pairByKey(&OpKeys::landmark, true);
  // Constants look alike, so they wait until their readers have had a chance to claim them.
  for (const Key key : {&OpKeys::withAttributes, &OpKeys::type}) {
    pairSources(key);
    pairInOrder(key, false);
    pairSources(key);
  }
  pairInOrder(&OpKeys::withAttributes, true);
  pairByKey(&OpKeys::history, false);
  pairInOrder(&OpKeys::type, true);
}

void OpAlignment::pair(OpId old, OpId recent) {
  newOf_[old] = recent;
  oldOf_[recent] = old;
  paired_.push_back(old);
}

void OpAlignment::pairByKey(Key key, bool onlyUnique) {
  const auto older = unpairedByKey(before, newOf_, key);
  const auto newer = unpairedByKey(after, oldOf_, key);
  const auto first = std::ssize(paired_);
  forEachByKey<KeyedOp>(older, newer, &KeyedOp::first, [&](const KeyedOp* was, const KeyedOp* is) {
    if (was == nullptr || is == nullptr) return;
    if (!onlyUnique || (!hasTwin(older, was) && !hasTwin(newer, is))) pair(was->second, is->second);
  });
  // What comes next must not depend on the values of the hashes.
  std::sort(paired_.begin() + first, paired_.end());
}

void OpAlignment::pairSources(Key key) {
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t next = 0; next < paired_.size(); ++next) {
    const OpId old = paired_[next];
    forEachByKey(before.inputs(old), after.inputs(newOf_[old]), &Terminal::key,
                 [&](const Terminal* was, const Terminal* is) {
                   if (was == nullptr || is == nullptr || !was->source || !is->source) return;
                   if (!newOf_[was->source] && !oldOf_[is->source] &&
                       before.keys(was->source).*key == after.keys(is->source).*key) {
                     pair(was->source, is->source);
                   }
                 });
  }
}

void OpAlignment::pairInOrder(Key key, bool withConstants) {
  if (paired_.size() == std::min(newOf_.size(), oldOf_.size())) return;
  std::vector<IndexPair> partners;
  partners.reserve(paired_.size());
  for (const Op& op : before.program.ops) {
    if (newOf_[op.id]) partners.emplace_back(op.id.index(), newOf_[op.id].index());
  }
  std::vector<IndexPair> anchors = longestRisingRun(partners);
  anchors.emplace_back(OpId(newOf_.size()).index(), OpId(oldOf_.size()).index());
  AlignmentGap older{before, newOf_};
  AlignmentGap newer{after, oldOf_};
  IndexPair start;
  for (const IndexPair& anchor : anchors) {
    older.collect(start.first, anchor.first, key, withConstants);
    newer.collect(start.second, anchor.second, key, withConstants);
    start = {anchor.first + 1, anchor.second + 1};
    if (older.ops.empty() || newer.ops.empty()) continue;
    for (const auto& [one, other] : commonSubsequence(older.keys, newer.keys)) {
      pair(older.ops[one], newer.ops[other]);
    }
  }
}

}  // namespace proglint
