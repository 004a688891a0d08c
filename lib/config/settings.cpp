#include "config/settings.h"

#include <array>

#include "rules/registry.h"

namespace proglint {
namespace {

using Reach = RuleSelector::Reach;
constexpr std::array kWideToNarrow{Reach::All, Reach::Group, Reach::Rule};

void switchRules(std::vector<const Rule*>& disabled, const std::vector<RuleSelector>& selectors,
                 Reach reach, bool on) {
  for (const RuleSelector& selector : selectors) {
    if (selector.reach != reach) continue;
    for (const Rule* rule : on ? selector.rules : selector.silenceable()) {
      std::erase(disabled, rule);
      if (!on) disabled.push_back(rule);
    }
  }
}

/// The narrower name wins; between equals, `ignore` does.
void chooseRules(const SettingsLayer& layer, std::vector<const Rule*>& disabled) {
  if (layer.select) switchRules(disabled, {RuleSelector("all")}, Reach::All, false);
  for (const Reach reach : kWideToNarrow) {
    if (layer.select) switchRules(disabled, *layer.select, reach, true);
    if (layer.require) switchRules(disabled, *layer.require, reach, true);
    switchRules(disabled, layer.extendSelect, reach, true);
    switchRules(disabled, layer.ignore, reach, false);
  }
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

void SettingsLayer::applyTo(Settings& settings) const {
  chooseRules(*this, settings.rules.disabled);
  chooseSeverities(*this, settings);
  if (require) {
    settings.required.clear();
    for (const RuleSelector& selector : *require) {
      settings.required.insert(settings.required.end(), selector.rules.begin(),
                               selector.rules.end());
    }
  }
  replaceIfGiven(settings.failOn, failOn);
  if (release != nullptr) settings.release = release;
  replaceIfGiven(settings.baselineFile, baselineFile);
  replaceIfGiven(settings.rules.customOps, customOps);
  replaceIfGiven(settings.rules.deniedOps, deniedOps);
  replaceIfGiven(settings.rules.targets, targets);
  if (savedInterface) settings.rules.savedInterface = savedInterface;
  replaceIfGiven(settings.shapes, shapes);
  if (batch) settings.batch = batch;
  replaceIfGiven(settings.budget, budget);
}

}  // namespace proglint
