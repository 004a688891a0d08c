#include "rules/registry.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "support/suggest.h"
#include "support/usage_error.h"

namespace proglint {

#define PROGLINT_RULE(file) \
  namespace rules::file {   \
  extern const Rule kRule;  \
  }
#include "rules/list.inc"
#undef PROGLINT_RULE

std::string_view groupName(Group group) {
  constexpr auto kGroupNames = std::to_array<std::string_view>(
      {"file", "structure", "schema", "flow", "unused", "roles", "parallel", "weights", "export",
       "sidecar", "memory", "policy", "target", "job"});
  return kGroupNames[static_cast<std::size_t>(group)];
}

std::span<const Rule* const> allRules() {
  static constexpr auto kTable = std::to_array<const Rule*>({
#define PROGLINT_RULE(file) &rules::file::kRule,
#include "rules/list.inc"
#undef PROGLINT_RULE
  });
  return kTable;
}

const Rule* findRule(std::string_view name) {
  const auto table = allRules();
  const auto found = std::ranges::find(table, name, &Rule::name);
  return found == table.end() ? nullptr : *found;
}

std::vector<const Rule*> rulesNamed(std::string_view name) {
  std::vector<const Rule*> named;
  std::ranges::copy_if(allRules(), std::back_inserter(named),
                       [&](const Rule* rule) { return name == "all" || rule->goesBy(name); });
  if (!named.empty()) return named;
  std::vector<std::string_view> known;
  for (const Rule* rule : allRules())
    known.insert(known.end(), {rule->name, groupName(rule->group)});
  const std::string suggestion = didYouMean(name, known);
  throw UsageError(fmt::format("there is no rule or group `{}`{}", name,
                               suggestion.empty() ? "; `proglint rules` lists them" : suggestion));
}

}  // namespace proglint
