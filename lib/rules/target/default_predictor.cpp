#include <fmt/ranges.h>

#include <algorithm>

#include "rules/target_findings.h"
#include "semantics/roles.h"
#include "support/contains.h"
#include "targets/pitfalls/pitfalls.h"

namespace proglint::rules::default_predictor {
namespace {

/// The calls on the predictor's config that cure all of `pitfalls`.
std::vector<std::string> curingCalls(const std::vector<Pitfall>& pitfalls, bool keepOneDnn) {
  std::vector<std::string> calls;
  for (const Pitfall& pitfall : pitfalls) {
    const bool deletes = !pitfall.pass.empty() && (keepOneDnn || !pitfall.needsOneDnn);
    std::string call = deletes ? fmt::format("config.delete_pass(\"{}\")", pitfall.pass)
                               : "config.disable_mkldnn()";
    if (!contains(calls, call)) calls.push_back(std::move(call));
  }
  return calls;
}

std::string adviceFor(const std::vector<Pitfall>& pitfalls) {
  const auto simplest = curingCalls(pitfalls, false);
  const auto fastest = curingCalls(pitfalls, true);
  std::string advice = fmt::format("call `{}`", fmt::join(simplest, "` and `"));
  if (fastest != simplest && !contains(fastest, "config.disable_mkldnn()")) {
    advice += fmt::format("; or keep oneDNN, and call `{}`", fmt::join(fastest, "` and `"));
  }
  return advice;
}

void checkPredictor(RuleContext& context, const Target& target, bool isChosen) {
  std::vector<Pitfall> pitfalls = findPitfalls(target, context.facts);
  std::erase_if(pitfalls, [](const Pitfall& pitfall) { return !pitfall.hasWayOut(); });
  if (pitfalls.empty()) return;
  const bool failsAnyway = std::ranges::any_of(pitfalls, &Pitfall::inPlainMode);
  const bool isSilent = std::ranges::all_of(
      pitfalls, [](const Pitfall& pitfall) { return pitfall.effect == "differs"; });
  const std::string lead = fmt::format(
      "the {}predictor of {} {}", failsAnyway ? "" : "default ", target.label,
      isSilent ? "gives wrong results on x86, with no error" : "cannot run the program on x86");

  Finding finding = reportPitfalls(context, target, lead, pitfalls);
  std::string advice = adviceFor(pitfalls);
  // For a chosen target, `check` tries the fix and says so itself.
  if (!isChosen &&
      std::ranges::none_of(pitfalls, [](const Pitfall& one) { return one.rewrite.empty(); })) {
    advice += "; or rewrite the model with " + fixCommand(context.facts, target);
  }
  finding.help(std::move(advice)).data("way_out", Datum(curingCalls(pitfalls, false)));
  if (failsAnyway) {
    finding.detail("`switch_ir_optim(False)` does not help: the pass runs anyway.");
  } else {
    finding.detail(fmt::format(
        "The program is correct: the fault is in Paddle Inference with its default settings.{}",
        isChosen ? "" : " If the model runs elsewhere, say where with `--target`."));
  }
  if (!isChosen) finding.target("").severity(failsAnyway ? Severity::Error : Severity::Warning);
}

void check(RuleContext& context) {
  if (!chosenTargets(context).empty()) {
    for (const Target& target : readingPaddleTargets(context))
      checkPredictor(context, target, true);
  } else if (context.facts.get<Roles>().isExport()) {
    checkPredictor(context, defaultPredictor(context.facts), false);
  }
}

}  // namespace

extern const Rule kRule{
    .name = "default-predictor",
    .group = Group::Target,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary =
        "With its default settings on x86, Paddle Inference fails on the export or gives wrong "
        "results.",
    .why =
        "The predictor rewrites a program with its passes, and runs it with oneDNN's kernels. Some "
        "of those fail, crash or silently give other results on programs that the executor runs "
        "correctly. Without `--target` this is a warning about the release of `--paddle`, but "
        "still an error if switching off oneDNN and the optional passes does not help. One of "
        "Paddle's errors is `ConvertPirAttribute2RuntimeAttribute not support "
        "[pir::ArrayAttribute<pir::DoubleAttribute>]`.",
    .example =
        "Paddle 3.3 cannot run `nearest_interp` through oneDNN, and crashes on a `leaky_relu` that "
        "follows a convolution.",
    .remedy =
        "Make the call that the finding names on the predictor's config. If your program already "
        "switches oneDNN and the passes off, check with `--target paddle@3.3:plain`.",
    .check = check,
};

}  // namespace proglint::rules::default_predictor
