#include "edit/fixes/fixer.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "edit/adapters/rewrite.h"
#include "edit/convert/convert.h"
#include "edit/desc/writer.h"
#include "edit/fixes/fixes.h"
#include "edit/fixes/fuse_gradients.h"
#include "edit/fixes/revision.h"
#include "edit/fixes/self_check.h"
#include "edit/fixes/surgery.h"
#include "edit/fixes/target_check.h"
#include "load/load_error.h"
#include "rules/registry.h"
#include "semantics/format_rules.h"
#include "semantics/layers.h"
#include "semantics/parameters.h"
#include "semantics/roles.h"
#include "support/contains.h"
#include "support/suggest.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

/// Exports need four: inputs, the ops that made them, their variables, and one that finds nothing.
constexpr int kMostFixRounds = 16;

class Fixer {
 public:
  Fixer(const SourceProgram& input, Facts& facts, const FixOptions& options)
      : input_(input),
        inputFacts_(facts),
        options_(options),
        check_(facts, options.policy.settings->rules),
        allowed_(facts, check_.findings(), options.policy, *options.policy.settings),
        revision_(input, facts) {}

  FixedProgram run() && {
    fixed_.format = options_.format.value_or(input_.program.format);
    const bool converts = input_.program.isPir() && fixed_.format != input_.program.format;
    const std::vector<Rename> renames = renamesToMake();
    operate();
    if (converts && !convert()) return std::move(fixed_);
    fixUntilDone();
    fuse();
    noteParametersThatStay();
    for (const Parameter& kept : facts().get<Parameters>().all) {
      fixed_.parameters.emplace_hint(fixed_.parameters.end(), kept.name, kept.name);
    }
    rename(renames);
    checkResult(converts);
    encode();
    std::ranges::stable_sort(fixed_.changes, {}, [](const Change& change) {
      return std::tuple(change.kind, change.place);
    });
    return std::move(fixed_);
  }

 private:
  Facts& facts() { return revision_.facts(); }
  [[nodiscard]] const SourceProgram& source() const { return revision_.source(); }

  std::vector<FixKind> chosenFixes() {
    using enum FixKind;
    std::vector<FixKind> kinds{CallStacks};
    if (const std::string_view rule = allowed_.ruleThatMisleads(); !rule.empty()) {
      fixed_.notes.push_back(
          fmt::format("no op, feed or parameter is removed, since the program's {} error may make "
                      "it seem unused",
                      rule));
    } else {
      // Dead ops come first, so that nothing else is reported about them.
      kinds.push_back(DeadOp);
      if (options_.whyParametersStay.empty()) kinds.push_back(UnusedParameter);
    }
    kinds.push_back(UnusedInput);
    kinds.push_back(UnusedVariable);
    const bool removesFeeds = options_.removeUnusedFeeds || !options_.outputs.empty();
    if (removesFeeds && allowed_.ruleThatMisleads().empty()) kinds.push_back(UnusedFeed);
    if (options_.inferenceMode) {
      const ProgramKind kind = inputFacts_.get<Roles>().kind();
      if (kind == ProgramKind::Training || kind == ProgramKind::Partial) {
        throw UsageError("--inference-mode would break the gradient ops of a training program");
      }
      kinds.push_back(InferenceMode);
    }
    return kinds;
  }

  void fixUntilDone() {
    const std::vector<FixKind> kinds = chosenFixes();
    const auto fixOnce = [&] {
      return revision_.edit([&](Editor& editor) {
        for (const FixKind kind : kinds) applyFix(kind, roundOf(editor));
      });
    };
    for (int rounds = 0; fixOnce() || rewriteOnce();) {
      if (++rounds == kMostFixRounds)
        throw UsageError("the fixes keep changing the program without end");
    }
  }

  /// Each rewrite sees what those before it have made.
  bool rewriteOnce() {
    bool any = false;
    for (const auto& target : options_.targets) {
      for (const Rewrite& rewrite : allRewrites()) {
        if (isOneOf(rewrite.format, {"any", formatRules(facts().program).profileName}))
          any |= apply(rewrite.apply, *target);
      }
    }
    return any;
  }

  bool apply(void (*rewrite)(const RewriteRound&), const Target& target) {
    return revision_.edit([&](Editor& editor) {
      rewrite({facts(), editor, target, revision_.origins(), fixed_.changes});
    });
  }

  FixRound roundOf(Editor& editor) {
    return {facts(), allowed_, editor, revision_.origins(), fixed_.changes};
  }

  void operate() {
    if (options_.outputs.empty() && options_.shapes.empty()) return;
    if (const std::string_view rule = allowed_.ruleThatMisleads(); !rule.empty()) {
      throw UsageError(fmt::format(
          "--fetch and --shape need a valid program, but `check` finds a {} error", rule));
    }
    revision_.edit([&](Editor& editor) { setOutputs(roundOf(editor), options_.outputs); });
    revision_.edit([&](Editor& editor) { fixInputShapes(roundOf(editor), options_.shapes); });
    if (options_.shapes.empty()) return;
    for (int rounds = 0; rounds < kMostFixRounds; ++rounds) {
      if (!revision_.edit([&](Editor& editor) { foldBranches(roundOf(editor)); })) break;
    }
    revision_.edit([&](Editor& editor) { foldSizes(roundOf(editor)); });
  }

  void fuse() {
    if (!options_.fusion) return;
    revision_.edit([&](Editor& editor) {
      const std::string obstacle = fuseGradients(roundOf(editor), *options_.fusion);
      if (!obstacle.empty()) fixed_.notes.push_back("no gradients are fused: " + obstacle);
    });
  }

  /// False if it is refused.
  bool convert() {
    fixed_.errors = check_.errorsAgainstConverting();
    if (!fixed_.errors.empty()) return false;
    Conversion done = convertToDesc(facts(), release());
    for (RefusedOp& refused : done.refused) {
      const Op& op = facts().program[refused.op];
      fixed_.refusals.push_back({revision_.origins()[op.id.index()], std::string(op.type),
                                 std::string(layerOf(op)), std::move(refused.reason)});
    }
    if (!fixed_.refusals.empty()) {
      fixed_.errors = {diagnoseRefusals(fixed_.refusals, release())};
      return false;
    }
    revision_.adoptConversion(std::move(done.bytes), done.origins, release());
    if (!options_.targets.empty()) return true;
    implied_ = targetOfConversion(input_.program, release());
    apply(rewrites::missingKernels, *implied_);
    return true;
  }

  [[nodiscard]] const Release& release() const {
    return options_.release != nullptr ? *options_.release : allReleases().front();
  }

  void checkResult(bool converted) {
    if (converted) {
      fixed_.errors = check_.errorsOfConversion(facts());
    } else if (revision_.isEdited()) {
      fixed_.errors = check_.newErrors(facts(), fixed_.changes);
    }
    if (fixed_.errors.empty() && !options_.targets.empty()) fixed_.errors = errorsLeftOver();
    if (!fixed_.errors.empty()) return;
    const Settings& settings = *options_.policy.settings;
    std::vector<Diagnostic> findings;
    if (!options_.targets.empty()) {
      findings = findingsOnTargets(facts(), settings, options_.targets);
    } else if (converted) {
      findings = findingsOnTargets(facts(), settings, {&implied_, 1});
    }
    for (Diagnostic& found : findings) {
      const bool isError = found.severity == Severity::Error;
      if (!isError) fixed_.notes.push_back(found.message);
      (isError ? fixed_.errors : fixed_.targetWarnings).push_back(std::move(found));
    }
  }

  /// The input's errors that no fix removed, and for which `check --target` would still fail.
  std::vector<Diagnostic> errorsLeftOver() {
    if (!check_.hadErrors()) return {};
    std::vector<Diagnostic> errors = check_.allErrors(facts());
    const auto& severities = options_.policy.settings->severities;
    std::erase_if(errors, [&](const Diagnostic& found) {
      const auto chosen = severities.find(findRule(found.rule));
      return (chosen != severities.end() && chosen->second != Severity::Error) ||
             !allowed_.isOn(found.rule) ||
             allowed_.isSuppressed(found.rule, found.opType, found.variable);
    });
    return errors;
  }

  void noteParametersThatStay() {
    const std::size_t count = allowed_.unwantedParameters(facts()).size();
    if (count == 0) return;
    std::string reason = options_.whyParametersStay;
    if (reason.empty()) {
      reason = facts().get<Parameters>().all.size() == 1
                   ? "Paddle cannot load an empty weights file"
                   : "another block uses a parameter of the same name";
    }
    fixed_.notes.push_back(fmt::format(
        "{}: {}", counted(count, "unused parameter is kept", "unused parameters are kept"),
        reason));
  }

  /// One that an earlier run has made is no error, so that the same command can run twice.
  std::vector<Rename> renamesToMake() {
    std::vector<Rename> left;
    if (options_.renames.empty()) return left;
    const Program& program = input_.program;
    const auto names = renamableNames(program);
    const auto exists = [&](std::string_view name) {
      return std::ranges::binary_search(names, name);
    };
    const auto isOuter = [&](std::string_view name) {
      return formatRules(program).declaresVariables && program.findOwn(program.topBlock().id, name);
    };
    for (const Rename& rename : options_.renames) {
      // A sub-block that shadowed the old name still has it.
      if (exists(rename.from) ? !isOuter(rename.from) && isOuter(rename.to) : exists(rename.to)) {
        fixed_.notes.push_back(fmt::format("`{}` is not renamed, because `{}` already exists",
                                           rename.from, rename.to));
      } else if (exists(rename.from)) {
        if (rename.from != rename.to) left.push_back(rename);
      } else {
        throw UsageError(fmt::format("there is no variable `{}` to rename{}", rename.from,
                                     didYouMean(rename.from, names)));
      }
    }
    return left;
  }

  void rename(std::vector<Rename> renames) {
    if (renames.empty()) return;
    const auto names = renamableNames(facts().program);
    std::erase_if(renames, [&](const Rename& rename) {
      if (std::ranges::binary_search(names, std::string_view(rename.from))) return false;
      fixed_.notes.push_back(fmt::format("`{}` is unused: removed, not renamed", rename.from));
      return true;
    });
    revision_.edit([&](Editor& editor) {
      for (const auto& [from, to] : applyRenames(facts(), editor, renames)) {
        fixed_.changes.push_back({.kind = FixKind::Rename, .variable = from, .newName = to});
        const auto parameter = fixed_.parameters.find(from);
        if (parameter != fixed_.parameters.end()) parameter->second = to;
      }
    });
    // A name that a sub-block's parameter shares with a temporary of block 0 stays with the former.
    for (auto& [original, present] : fixed_.parameters) {
      if (facts().get<Parameters>().find(present) == nullptr) present = original;
    }
  }

  void encode() {
    const Format original = input_.program.format;
    if (fixed_.format == original && (!revision_.isEdited() || original != Format::Pbtxt)) {
      fixed_.bytes = source().bytes();
    } else if (fixed_.format == Format::Protobuf) {
      fixed_.bytes = *source().program.encoded;
    } else {
      encodeAsText(*source().program.encoded);
    }
  }

  void encodeAsText(const std::string& encoded) {
    if (input_.spelling) {
      fixed_.bytes = printTextForm(encoded, *input_.spelling);
      return;
    }
    const std::string current = withoutRetiredFields(encoded);
    if (current.size() < encoded.size()) {
      fixed_.notes.emplace_back(
          "the text leaves out Paddle 1.x's version fields, which no later "
          "release reads");
    }
    const bool isOld = facts().opSet.release().majorVersion() < 3;
    fixed_.bytes = printTextForm(current, isOld ? Spelling::Paddle2 : Spelling::Paddle3);
    try {
      encodeTextForm(fixed_.bytes);
    } catch (const LoadError&) {
      throw UsageError("the program has unknown fields, which only the binary form can keep");
    }
  }

  const SourceProgram& input_;
  Facts& inputFacts_;
  const FixOptions& options_;
  SelfCheck check_;
  SafeFixes allowed_;
  Revision revision_;
  /// What a conversion without a target is for.
  std::shared_ptr<const Target> implied_;
  FixedProgram fixed_;
};

}  // namespace

FixedProgram fixProgram(const SourceProgram& source, Facts& facts, const FixOptions& options) {
  return Fixer(source, facts, options).run();
}

}  // namespace proglint
