#include "edit/fixes/fixer.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <tuple>

#include "edit/desc/writer.h"
#include "edit/fixes/fixes.h"
#include "edit/fixes/self_check.h"
#include "edit/pir/writer.h"
#include "load/load_error.h"
#include "rules/context.h"
#include "semantics/format_rules.h"
#include "semantics/parameters.h"
#include "semantics/roles.h"
#include "support/suggest.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

/// Exports need four: inputs, the ops that made them, their variables, and one that finds nothing.
constexpr int kMostFixRounds = 16;

/// The program after a round of edits, read back as any other file would be.
struct EditedVersion {
  EditedVersion(std::string bytes, const AnalysisOptions& options)
      : source(std::move(bytes)), facts(source.program, options) {}

  SourceProgram source;
  Facts facts;
};

class Fixer {
 public:
  Fixer(const SourceProgram& input, Facts& facts, const FixOptions& options)
      : input_(input),
        inputFacts_(facts),
        options_(options),
        check_(facts, options.policy.settings->rules),
        allowed_(facts, check_.findings(), options.policy, *options.policy.settings) {
    for (const Op& op : input.program.ops) origins_.push_back(placeOf(op));
  }

  FixedProgram run() && {
    const std::vector<Rename> renames = renamesToMake();
    const std::vector<FixKind> kinds = chosenFixes();
    int rounds = 0;
    while (fixOnce(kinds)) {
      if (++rounds == kMostFixRounds) throw UsageError("the fixes do not come to an end");
    }
    noteParametersThatStay();
    for (const Parameter& kept : facts().get<Parameters>().all) {
      fixed_.parameters.emplace_hint(fixed_.parameters.end(), kept.name, kept.name);
    }
    rename(renames);
    if (latest_) fixed_.newErrors = check_.newErrors(facts(), fixed_.changes);
    encode();
    std::ranges::stable_sort(fixed_.changes, {}, [](const Change& change) {
      return std::tuple(change.kind, change.place);
    });
    return std::move(fixed_);
  }

 private:
  Facts& facts() { return latest_ ? latest_->facts : inputFacts_; }
  [[nodiscard]] const SourceProgram& source() const { return latest_ ? latest_->source : input_; }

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
    if (options_.removeUnusedFeeds && allowed_.ruleThatMisleads().empty())
      kinds.push_back(UnusedFeed);
    if (options_.inferenceMode) {
      const ProgramKind kind = inputFacts_.get<Roles>().kind();
      if (kind == ProgramKind::Training || kind == ProgramKind::Partial) {
        throw UsageError("--inference-mode would break the gradient ops of a training program");
      }
      kinds.push_back(InferenceMode);
    }
    return kinds;
  }

  bool fixOnce(std::span<const FixKind> kinds) {
    Editor editor(facts().program);
    for (const FixKind kind : kinds)
      applyFix(kind, {facts(), allowed_, editor, origins_, fixed_.changes});
    if (!editor.edited()) return false;
    forgetRemovedOps(editor);
    adopt(editor);
    return true;
  }

  void forgetRemovedOps(const Editor& editor) {
    const Program& program = editor.program;
    IdMap<OpId, bool> gone(program.ops.size());
    std::size_t kept = 0;
    for (const Op& op : program.ops) {
      const OpId owner = program[op.block].owner;
      gone[op.id] =
          editor.isRemoved(op.id) || (formatRules(program).nestsBlocks && owner && gone[owner]);
      if (!gone[op.id]) origins_[kept++] = origins_[op.id.index()];
    }
    origins_.resize(kept);
  }

  /// The editor is of no use afterwards.
  void adopt(const Editor& editor) {
    std::string bytes = editor.program.isPir() ? writePir(editor) : writeProgramDesc(editor);
    latest_.reset();
    try {
      latest_ = std::make_unique<EditedVersion>(std::move(bytes), inputFacts_.options);
    } catch (const LoadError& error) {
      throw UsageError(fmt::format("the result would not load: {}", error.what()));
    }
  }

  void noteParametersThatStay() {
    const std::size_t count = allowed_.unwantedParameters(facts()).size();
    if (count == 0) return;
    std::string reason = options_.whyParametersStay;
    if (reason.empty()) {
      reason = facts().get<Parameters>().all.size() == 1
                   ? "Paddle cannot load weights that hold nothing"
                   : "another block uses a parameter of the same name";
    }
    fixed_.notes.push_back(fmt::format(
        "{}: {}", counted(count, "unused parameter stays", "unused parameters stay"), reason));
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
        fixed_.notes.push_back(fmt::format("`{}` is not renamed, since `{}` is there already",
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
    Editor editor(facts().program);
    for (const auto& [from, to] : applyRenames(facts(), editor, renames)) {
      fixed_.changes.push_back({.kind = FixKind::Rename, .variable = from, .newName = to});
      const auto parameter = fixed_.parameters.find(from);
      if (parameter != fixed_.parameters.end()) parameter->second = to;
    }
    if (editor.edited()) adopt(editor);
    // A name that a sub-block's parameter shares with a temporary of block 0 stays with the former.
    for (auto& [original, present] : fixed_.parameters) {
      if (facts().get<Parameters>().find(present) == nullptr) present = original;
    }
  }

  void encode() {
    const Format original = input_.program.format;
    fixed_.format = options_.format.value_or(original);
    if ((original == Format::Pir) != (fixed_.format == Format::Pir)) {
      throw UsageError("--to converts between the two forms of a ProgramDesc, and this is PIR");
    }
    if (fixed_.format == original && (!latest_ || original != Format::Pbtxt)) {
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
    const bool isOld = inputFacts_.opSet.release().majorVersion() < 3;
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
  std::unique_ptr<EditedVersion> latest_;
  std::vector<Place> origins_;
  FixedProgram fixed_;
};

}  // namespace

FixedProgram fixProgram(const SourceProgram& source, Facts& facts, const FixOptions& options) {
  return Fixer(source, facts, options).run();
}

}  // namespace proglint
