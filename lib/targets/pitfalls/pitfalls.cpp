#include "targets/pitfalls/pitfalls.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/contains.h"
#include "targets/pitfalls/lost_layouts.h"
#include "targets/pitfalls/overwrites.h"
#include "targets/pitfalls/pattern.h"

namespace proglint {
namespace {

using Chain = std::vector<Link>;

const Op& lastOf(const Chain& chain) { return *chain.back().op; }

/// The value of the word `key=value`.
std::string_view setting(std::span<const std::string_view> words, std::string_view key) {
  for (const std::string_view word : words) {
    if (word.starts_with(key)) return word.substr(key.size());
  }
  return {};
}

std::vector<Chain> chainsOf(const Pattern& pattern, Facts& facts,
                            const std::vector<std::vector<OpId>>& opsByType) {
  const Program& program = facts.program;
  std::vector<Chain> chains;
  for (std::size_t type = 0; type < opsByType.size(); ++type) {
    if (!pattern.mayEndIn(program.opTypes[type])) continue;
    for (const OpId id : opsByType[type]) {
      Chain chain = pattern.match(facts, program[id]);
      if (!chain.empty()) chains.push_back(std::move(chain));
    }
  }
  std::ranges::sort(chains, {}, [](const Chain& chain) { return lastOf(chain).id; });
  return chains;
}

using Analysis = std::vector<OpId> (*)(const Profile&, Facts&, const std::vector<OpId>&);

void keepConfirmed(Analysis confirm, const Profile& profile, Facts& facts,
                   std::vector<Chain>& chains) {
  std::vector<OpId> candidates;
  candidates.reserve(chains.size());
  for (const Chain& chain : chains) candidates.push_back(lastOf(chain).id);
  const std::vector<OpId> kept = confirm(profile, facts, candidates);
  std::erase_if(chains, [&](const Chain& chain) {
    return !std::ranges::binary_search(kept, lastOf(chain).id);
  });
}

std::string_view consequence(std::string_view effect) {
  if (effect == "differs") return "gives other results";
  if (effect == "crashes") return "crashes";
  return effect == "hangs" ? "never ends" : "fails";
}

}  // namespace

std::vector<Pitfall> findPitfalls(const Target& target, Facts& facts) {
  const Profile& profile = target.profile;
  if (target.isPaddle() && target.device != "cpu") return {};
  std::vector<std::vector<OpId>> opsByType(facts.program.opTypes.size());
  for (const Op& op : facts.program.ops) opsByType[op.typeIndex].push_back(op.id);

  std::vector<Pitfall> found;
  std::vector<std::string_view> types = facts.program.opTypes;
  std::ranges::sort(types);
  for (const auto& [name, pattern] : profile.all("pattern")) {
    if (!Pattern::mayOccur(pattern, types)) continue;
    auto chains = chainsOf(Pattern(pattern), facts, opsByType);
    if (chains.empty()) continue;
    const auto words = profile.words("pitfall", name);
    if (!contains(words, target.plain ? "plain" : "default")) continue;
    if (contains(words, "overwrites")) keepConfirmed(findOverwrites, profile, facts, chains);
    if (contains(words, "loses-layout")) keepConfirmed(findLostLayouts, profile, facts, chains);
    if (chains.empty()) continue;
    found.push_back({.name = name,
                     .reason = profile.find("reason", name).value_or(""),
                     .effect = words.front(),
                     .inPlainMode = contains(words, "plain"),
                     .needsOneDnn = contains(words, "onednn"),
                     .pass = setting(words, "pass="),
                     .rewrite = setting(words, "rewrite="),
                     .chains = std::move(chains)});
  }
  std::ranges::stable_sort(found, {},
                           [](const Pitfall& one) { return lastOf(one.chains.front()).id; });
  return found;
}

Obstacles asObstacles(const std::vector<Pitfall>& pitfalls) {
  ObstacleTally tally;
  for (const Pitfall& pitfall : pitfalls) {
    const std::string reason =
        fmt::format("{}, and {}", pitfall.reason, consequence(pitfall.effect));
    for (const Chain& chain : pitfall.chains) tally.add(lastOf(chain), reason);
  }
  Obstacles obstacles = std::move(tally).take();
  std::ranges::stable_sort(obstacles, {}, &Obstacle::op);
  return obstacles;
}

}  // namespace proglint
