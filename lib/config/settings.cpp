#include "config/settings.h"

#include <array>

#include <algorithm>
#include "rules/registry.h"
#include "support/contains.h"

namespace proglint {
namespace {

using Reach = RuleSelector::Reach;
constexpr std::array kWideToNarrow{Reach::All, Reach::Group, Reach::Rule};

void switchRules(Settings& settings, const std::vector<RuleSelector>& selectors, Reach reach,
                 bool on) {
  for (const RuleSelector& selector : selectors) {
    if (selector.reach != reach) continue;
    for (const Rule* rule : on ? selector.rules : selector.silenceable()) {
      settings.off.erase(rule);
      if (!on) settings.off.emplace(rule, Settings::Off::Ignored);
    }
  }
}

/// The narrower name wins; between equals, `ignore` does.
void chooseRules(const SettingsLayer& layer, Settings& settings) {
  if (layer.select) {
    for (const Rule* rule : RuleSelector("all").silenceable())
      settings.off.try_emplace(rule, Settings::Off::Unselected);
  }
  for (const Reach reach : kWideToNarrow) {
    if (layer.select) switchRules(settings, *layer.select, reach, true);
    if (layer.require) switchRules(settings, *layer.require, reach, true);
    switchRules(settings, layer.extendSelect, reach, true);
    switchRules(settings, layer.ignore, reach, false);
  }
  std::erase_if(settings.off, [&](const auto& entry) {
    const auto& [rule, why] = entry;
    return why == Settings::Off::Unselected &&
           (settings.isRequired(*rule) || contains(layer.implied, rule));
  });
}

void chooseSeverities(const SettingsLayer& layer, Settings& settings) {
  for (const Reach reach : kWideToNarrow) {
    for (const auto& [selector, severity] : layer.severities) {
      if (selector.reach != reach) continue;
      for (const Rule* rule : selector.silenceable()) settings.severities[rule] = severity;
    }
  }
}

template <class Value>
void replaceIfGiven(Value& target, const std::optional<Value>& given) {
  if (given) target = *given;
}

}  // namespace

RuleSelector::RuleSelector(std::string_view name) : rules(rulesNamed(name)) {
  if (findRule(name) == nullptr) reach = name == "all" ? Reach::All : Reach::Group;
}

std::vector<const Rule*> RuleSelector::silenceable() const {
  std::vector<const Rule*> kept = rules;
  std::erase_if(kept, [&](const Rule* rule) {
    return rule->group == Group::File ? reach == Reach::All
                                      : rule->name == "skipped-check" && reach != Reach::Rule;
  });
  return kept;
}

bool Settings::isRequired(const Rule& rule) const {
  return std::ranges::any_of(
      required, [&](const RuleSelector& selector) { return contains(selector.rules, &rule); });
}

void SettingsLayer::applyTo(Settings& settings) const {
  replaceIfGiven(settings.required, require);
  chooseRules(*this, settings);
  chooseSeverities(*this, settings);
  replaceIfGiven(settings.failOn, failOn);
  if (release != nullptr) settings.release = release;
  replaceIfGiven(settings.baselineFile, baselineFile);
  replaceIfGiven(settings.rules.customOps, customOps);
  replaceIfGiven(settings.rules.deniedOps, deniedOps);
  replaceIfGiven(settings.rules.targets, targets);
  if (savedInterface) settings.rules.savedInterface = savedInterface;
  replaceIfGiven(settings.shapes, shapes);
  if (batch) settings.batch = batch;
  if (maxIterations) settings.maxIterations = maxIterations;
  if (maxDim) settings.maxDim = maxDim;
  if (budget) settings.budget = budget;
  if (budgetFor) settings.budgetFor = budgetFor;
}

}  // namespace proglint
