#include "edit/fixes/target_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "rules/context.h"
#include "support/text.h"
#include "targets/formats.h"
#include "targets/kernels.h"
#include "targets/target.h"

namespace proglint {
namespace {

Target paddleOf(const Release& release, std::string_view mode) {
  return parseTarget(fmt::format("paddle@{}{}", release.name, mode));
}

}  // namespace

std::optional<Format> formatNeededBy(Targets targets, const Program& program) {
  const auto reads = [&](const auto& target) { return readsFormat(*target, program); };
  return std::ranges::all_of(targets, reads) ? std::nullopt : std::optional(Format::Protobuf);
}

std::vector<Diagnostic> findingsOnTargets(Facts& result, const Settings& settings,
                                          Targets targets) {
  RuleSettings rules = settings.rules;
  rules.targets.assign(targets.begin(), targets.end());
  std::vector<Diagnostic> findings = runRules(result, rules, [&](const Rule& rule) {
                                       return rule.group == Group::Target && settings.isOn(rule);
                                     }).diagnostics;
  std::erase_if(findings, [](const Diagnostic& found) { return found.target.empty(); });
  return findings;
}

std::shared_ptr<const Target> targetOfConversion(const Program& original, const Release& release) {
  Facts before(original);
  const bool needsGpu = anyFatal(kernelObstacles(paddleOf(allReleases().back(), ":plain"), before));
  return std::make_shared<const Target>(paddleOf(release, needsGpu ? ":gpu" : ":plain"));
}

Diagnostic diagnoseRefusals(std::span<const Refusal> refusals, const Release& release) {
  std::set<std::string_view> types;
  for (const Refusal& refusal : refusals) types.insert(refusal.opType);
  const std::vector<std::string_view> names(types.begin(), types.end());
  return {.rule = "unsupported-op",
          .message = fmt::format("{} no exact equivalent in a ProgramDesc of Paddle {}: {}",
                                 counted(refusals.size(), "op has", "ops have"), release.name,
                                 quotedList(names)),
          .help = "use --fetch to end the model before them, or use a runtime that reads PIR",
          .place = refusals.front().place,
          .opType = refusals.front().opType};
}

}  // namespace proglint
