#include "driver/rank_store.h"

#include "analysis/weights/weights.h"

namespace proglint {

/// Two threads may both make a value, which is cheaper than waiting.
template <class Value, class Make>
Value RankStore::remembered(std::map<Key, Value>& known, const Key& key, const Make& make) {
  std::unique_lock lock(mutex_);
  if (const auto found = known.find(key); found != known.end()) return found->second;
  lock.unlock();
  Value made = make();
  lock.lock();
  return known.try_emplace(key, std::move(made)).first->second;
}

void RankStore::add(Facts& facts, const FileReport& report) {
  // Sidecars and weights that do not fit change the shapes, and the program does not show them.
  const auto& weights = facts.get<Weights>();
  const bool standsAlone = facts.sidecars.empty() && (!weights.found() || weights.matchProgram());
  const Settings* settings = report.policy.settings.get();
  const auto measure = [&] { return job::measureMemory(facts); };
  const auto read = [&]() -> std::shared_ptr<const job::Rank> {
    auto rank = std::make_shared<job::Rank>(facts);
    if (!withMemory_) return rank;
    rank->memory = standsAlone ? remembered(memoryBySizes_,
                                            {settings, job::digestOfSizes(facts.program)}, measure)
                               : measure();
    return rank;
  };
  auto rank = standsAlone
                  ? remembered(byContent_, {settings, job::digestOf(*facts.program.encoded)}, read)
                  : read();
  const std::scoped_lock lock(mutex_);
  byPath_.emplace(report.path, std::move(rank));
}

}  // namespace proglint
