#include "cli/rule_flags.h"

#include "compare/saved_interface.h"
#include "support/text.h"
#include "targets/target.h"

namespace proglint {
namespace {

std::vector<RuleSelector> selectorsInLists(const std::vector<std::string>& lists) {
  std::vector<RuleSelector> selectors;
  for (const std::string& list : lists) {
    for (std::string_view name : split(list, ',')) {
      while (name.starts_with(' ')) name.remove_prefix(1);
      selectors.emplace_back(name);
    }
  }
  return selectors;
}

}  // namespace

void RuleFlags::addTo(std::vector<Option>& options) {
  options.insert(
      options.end(),
      {
          {"--select", "RULES", "Run only these rules or groups (a,b,...)", &select_},
          {"--extend-select", "RULES", "Also run these, even if the config turns them off",
           &extendSelect_},
          {"--ignore", "RULES", "Do not run these rules or groups", &ignore_},
          {"--require", "RULES", "Fail if one of these has to be skipped", &require_},
          {"--fail-on",
           "SEVERITY",
           "Lowest severity that fails (default: error)",
           &failOn_,
           {"error", "warning", "note"}},
          {"--target", "NAME@VERSION[:DEVICE]", "Check against a runtime or converter", &targets_},
          {"--interface", "FILE",
           "Fail if inputs or outputs no longer match this export or summary", &interface_},
          {"--baseline", "FILE", "Report only findings that are not in this file", &baseline_},
      });
}

SettingsLayer RuleFlags::layer() const {
  SettingsLayer given{.extendSelect = selectorsInLists(extendSelect_),
                      .ignore = selectorsInLists(ignore_),
                      .failOn = severityNamed(failOn_)};
  if (!select_.empty()) given.select = selectorsInLists(select_);
  if (!require_.empty()) given.require = selectorsInLists(require_);
  if (!targets_.empty()) given.targets.emplace();
  for (const std::string& target : targets_)
    given.targets->push_back(std::make_shared<const Target>(parseTarget(target)));
  if (!interface_.empty()) given.savedInterface = std::make_shared<SavedInterface>(interface_);
  if (!baseline_.empty()) given.baselineFile = baseline_;
  return given;
}

}  // namespace proglint
