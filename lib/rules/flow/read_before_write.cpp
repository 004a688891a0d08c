#include <algorithm>
#include <utility>

#include "analysis/flow/unused_inputs.h"
#include "analysis/flow/unwritten_reads.h"
#include "analysis/parallel/gradient_flow.h"
#include "ops/traits.h"
#include "rules/gates.h"
#include "rules/shape_findings.h"
#include "semantics/def_use.h"
#include "semantics/effects.h"
#include "semantics/format_rules.h"
#include "semantics/halves.h"
#include "semantics/interface.h"
#include "semantics/roles.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint::rules::read_before_write {
namespace {

/// The first op that gives the variable a value without reading it.
const Op* firstWriter(RuleContext& context, VarId var) {
  for (const Use& use : context.facts.get<DefUse>().writers(var)) {
    const Op& op = context.program[use.op];
    if (op.is(Trait::MakesArray)) continue;
    if (!contains(op.reads, var) && (op.subBlocks.empty() || op.is(Trait::TakesYields))) return &op;
  }
  return nullptr;
}

void reportOtherRegion(RuleContext& context, const Op& reader, const Variable& value,
                       const Op* writer) {
  const Program& program = context.program;
  // A read across two regions of one op is that op's fault.
  const OpId owner = program[value.block].owner;
  const bool isSibling = owner && program.enclosingOp(reader.id, program[owner].block) == owner;
  Finding finding = context.report("{} reads `{}`, which exists only inside another region",
                                   reader.type, value.name);
  finding.at(isSibling ? program[owner] : reader)
      .about(value.id)
      .detail("A value is visible only in its own region, so Paddle fails or crashes.")
      .help("yield the value from that region, or compute it outside");
  if (isSibling) finding.related(reader, "read here");
  if (writer != nullptr) finding.related(*writer, "defined here");
}

bool isOptionalInput(const Facts& facts, const Op& op, const Slot& slot) {
  const SlotSchema* declared =
      facts.schema(op) != nullptr ? facts.schema(op)->input(slot.name) : nullptr;
  // An op that works in place needs even the operands that are optional to its kernel.
  return declared != nullptr && declared->optional && !op.is(Trait::InPlace);
}

/// UnusedInputs passes over the ops of Paddle's allow list, even for a slot that they do not have.
bool isStraySlot(const Facts& facts, const Op& op, const Slot& slot) {
  return whyIgnored(facts, op, slot) && facts.schema(op) != nullptr &&
         facts.schema(op)->kernelInputs == KernelInputs::Signature && !op.is(Trait::Gradient) &&
         facts.schema(op)->input(slot.name) == nullptr && op.is(Trait::MayLeaveInputUnread);
}

/// Of an op that leaves out the inputs that hold nothing.
bool hasOtherInput(Facts& facts, const Op& op) {
  const auto& all = facts.get<UnwrittenReads>().all;
  constexpr std::size_t kMostCompared = 64;
  return all.size() > kMostCompared ||
         std::cmp_less(std::ranges::count(all, op.id, &UnwrittenRead::op), op.reads.size());
}

void reportRead(RuleContext& context, const UnwrittenRead& read, const Op* writer) {
  const Program& program = context.program;
  const Op& op = program[read.op];
  const Variable& var = program[read.var];
  if (formatRules(program).nestsBlocks && var.declared() &&
      !program.enclosingOp(op.id, var.block)) {
    return reportOtherRegion(context, op, var, writer);
  }
  Finding finding = context.report(
      writer != nullptr
          ? fmt::format("{} reads `{}` before it is written", op.type, var.displayName())
          : fmt::format("{} reads `{}`, which nothing writes", op.type, var.displayName()));
  finding.at(op).about(var.id).data("slot", read.slot->name);
  if (op.is(Trait::SkipsEmptyInput) && hasOtherInput(context.facts, op)) {
    finding.severity(Severity::Warning).detail("`sum` ignores an input that is not initialized.");
  } else if (writer != nullptr && formatRules(program).declaresVariables &&
             (op.is(Trait::Fetch) || writer->is(Trait::Feed))) {
    if (op.is(Trait::RawTransposeFlags)) {
      finding.detail(
          "The executor runs all feed ops first, but the predictor's passes crash on this op.");
    } else {
      finding.severity(Severity::Warning)
          .detail(
              "Paddle runs feed ops first and fetch ops last, but other runtimes run the ops in "
              "the order of the file.");
    }
  } else if (formatRules(program).positionalOperands &&
             isOptionalInput(context.facts, op, *read.slot)) {
    finding.severity(Severity::Warning)
        .detail("This operand is optional, and Paddle treats it as absent.");
  } else if (context.facts.schema(op) == nullptr) {
    finding.severity(Severity::Warning)
        .detail("The variable is not initialized here, which few ops accept.");
  } else {
    finding.detail(
        "The variable is not initialized here, so Paddle fails when it reaches this op.");
  }
  if (writer != nullptr) {
    finding.related(*writer, fmt::format("{} writes it later", writer->type))
        .help("move this op after the one that writes it");
  } else {
    finding.help(var.needCheckFeed
                     ? "add it to the model's inputs, or prune the ops that need it"
                     : "restore the op that computed it, or prune the ops that need it");
  }
}

void reportUnloadedParameters(RuleContext& context, std::span<const UnwrittenRead> reads) {
  if (reads.empty()) return;
  const Program& program = context.program;
  std::vector<std::string_view> names;
  for (const UnwrittenRead& read : reads) names.push_back(program[read.var].label);
  context
      .report("{} not persistable, and therefore never loaded: {}",
              counted(names.size(), "parameter is", "parameters are"), quotedList(names))
      .at(program[reads.front().op])
      .about(reads.front().var)
      .detail(
          "Paddle loads only persistable parameters, and fails when an op reads one that was not "
          "loaded.")
      .help("save the program with `trainable=True`, which keeps that flag")
      .data("parameters", names);
}

/// With no feed op the caller feeds variables by name. Paddle 2 marks those that are meant for it;
/// in older programs, any that nothing else writes may be one.
class CallerInputs {
 public:
  explicit CallerInputs(RuleContext& context)
      : fed_(formatRules(context.program).declaresVariables &&
             context.facts.get<Interface>().inputs.empty()),
        marked_(std::ranges::any_of(context.program.variables, &Variable::needCheckFeed) ||
                context.facts.get<Roles>().isExport()),
        partial_(context.facts.get<Roles>().kind() == ProgramKind::Partial) {}

  [[nodiscard]] bool include(const Variable& var, bool writtenLater) const {
    if (!fed_ || var.block.index() != 0) return false;
    return var.needCheckFeed || (!writtenLater && (partial_ || !marked_));
  }

 private:
  bool fed_;
  bool marked_;
  bool partial_;
};

/// Some optional outputs only tell a gradient op a shape, or are filled only in training. Paddle 3
/// takes those for tensors with no elements.
void checkByProducts(RuleContext& context) {
  Facts& facts = context.facts;
  if (facts.opSet.release().majorVersion() != 2) return;
  for (const Op& op : context.program.ops) {
    if (op.outputs.size() < 2 || facts.schema(op) == nullptr ||
        op.is(Trait::Gradient, Trait::FillsEveryOutput))
      continue;
    for (const Slot& slot : op.outputs) {
      const VarId var = slot.vars.size() == 1 ? slot.vars.front() : VarId();
      const shapes::Tensor& held = facts.get<Shapes>().of(var);
      if (!held.trusted || held.dims.empty() || !held.dims.front().is(0)) continue;
      const SlotSchema* declared = facts.schema(op)->output(slot.name);
      if (declared == nullptr || !declared->optional ||
          facts.get<DefUse>().soleWriter(var) != op.id)
        continue;
      for (const Use& use : facts.get<DefUse>().readers(var)) {
        const Op& reader = context.program[use.op];
        if (reader.id == op.id || reader.is(Trait::Gradient, Trait::Glue, Trait::SkipsEmptyInput) ||
            context.hasErrorAt(reader) || !needsValue(facts, reader, reader.inputs[use.slot]))
          continue;
        context
            .report("{} reads `{}`, the {} of {}, which holds no data", reader.type,
                    context.program[var].name, slot.name, op.type)
            .at(reader)
            .about(var)
            .related(op, "it comes from here")
            .detail("Paddle fails when it reaches this op.")
            .help("read that op's main output");
      }
    }
  }
}

void checkPaths(RuleContext& context, std::span<const UnwrittenRead> onEveryPath) {
  for (const ShapeProblem* problem : problemsToReport(context, ShapeProblem::Kind::Unwritten)) {
    const auto isWrittenSomewhere = [&](const UnwrittenRead& read) {
      return !context.facts.get<DefUse>().writers(read.var).empty();
    };
    if (std::ranges::any_of(onEveryPath, isWrittenSomewhere)) continue;
    context.report(problem->message)
        .at(context.program[problem->op])
        .about(problem->var)
        .detail("The op that writes it has not run yet, or is in a branch that is not taken.")
        .help("give the variable a value before the branch or loop, or read another one");
  }
}

void check(RuleContext& context) {
  const Program& program = context.program;
  if (skipIfWritesAreUnknown(context)) return;
  const auto& reads = context.facts.get<UnwrittenReads>().all;
  checkPaths(context, reads);
  checkByProducts(context);
  if (reads.empty()) return;
  const CallerInputs callerInputs(context);
  std::vector<const Slot*> unread;
  for (const UnusedInput& unused : context.facts.get<UnusedInputs>().all)
    if (!unused.required) unread.push_back(unused.slot);
  std::ranges::sort(unread);
  // A gradient that is all-reduced too soon has a rule of its own.
  IdMap<OpId, bool> reducesEarly(program.ops.size());
  for (const auto& early : context.facts.get<parallel::GradientFlow>().early)
    reducesEarly[early.reduction] = true;
  const auto misdeclared = misdeclaredVariables(context);
  std::vector<UnwrittenRead> unloaded;
  for (const UnwrittenRead& read : reads) {
    if (misdeclared.contains(program[read.var].displayName())) continue;
    if (isStraySlot(context.facts, program[read.op], *read.slot)) continue;
    if (!program[read.var].declared() && program[read.var].name.starts_with("%-") &&
        context.facts.get<Halves>().lacksArguments) {
      continue;
    }
    const Op* writer = firstWriter(context, read.var);
    if (writer != nullptr && writer->is(Trait::Parameter) && !program[read.var].persistable) {
      unloaded.push_back(read);
    } else if (!reducesEarly[read.op] && !std::ranges::binary_search(unread, read.slot) &&
               !callerInputs.include(program[read.var], writer != nullptr)) {
      reportRead(context, read, writer);
    }
  }
  reportUnloadedParameters(context, unloaded);
}

}  // namespace

extern const Rule kRule{
    .name = "read-before-write",
    .group = Group::Flow,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "An op reads a variable that is not fed, persistable or written before.",
    .why =
        "Paddle fails at that op, with a message about a shape or a missing buffer that seldom "
        "names the cause, and only once a run takes that path. In a program with no feed op, the "
        "variables that the caller can feed count as written. It is a warning where Paddle "
        "continues to run (`sum`, most misplaced `feed` and `fetch` ops, an optional PIR operand) "
        "and for ops that proglint does not know. Paddle's errors include `Tensor holds no memory. "
        "Call Tensor::mutable_data firstly` and `kernel output args (0) defs should equal op "
        "outputs (1)`.",
    .example =
        "The feed op of `label` was removed from an export, and the loss op that reads it was not.",
    .remedy = "Restore or move the op that writes the variable, or prune the ops that need it.",
    .check = check,
};

}  // namespace proglint::rules::read_before_write
