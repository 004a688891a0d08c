#include <unordered_map>
#include <utility>

#include "ops/traits.h"
#include "rules/context.h"
#include "semantics/def_use.h"
#include "semantics/format_rules.h"
#include "semantics/interface.h"
#include "semantics/parameters.h"
#include "semantics/roles.h"
#include "support/text.h"

namespace proglint::rules::bad_interface {
namespace {

Finding reportPort(RuleContext& context, const Port& port, std::string message) {
  return context.report(std::move(message)).at(context.program[port.op]).about(port.name);
}

/// `ports` is sorted by column. Only the first fault is reported, since one shifts all the rest.
void checkColumns(RuleContext& context, std::span<const Port> ports, std::string_view noun) {
  // An op with no column is bad-attribute's.
  if (ports.empty() || !ports.front().column) return;
  const std::string help = fmt::format("number the {}s from 0 to {}", noun, ports.size() - 1);
  // The same output fetched twice into one column does no harm.
  for (std::size_t i = 1; i < ports.size(); ++i) {
    if (ports[i].column != ports[i - 1].column ||
        (noun == "output" && ports[i].var == ports[i - 1].var))
      continue;
    reportPort(context, ports[i],
               fmt::format("{}s `{}` and `{}` both have column {}", noun, ports[i - 1].name,
                           ports[i].name, *ports[i].column))
        .related(context.program[ports[i - 1].op], "the other one")
        .detail("One replaces the other, or Paddle fails.")
        .help(help)
        .data("column", *ports[i].column);
    return;
  }
  for (const Port& port : ports) {
    if (*port.column >= 0 && std::cmp_less(*port.column, ports.size())) continue;
    reportPort(context, port,
               fmt::format("{} `{}` has column {} in a model with {}", noun, port.name,
                           *port.column, counted(ports.size(), noun)))
        .detail("Paddle lists them by column, and fails on the gap.")
        .help(help)
        .data("column", *port.column);
    return;
  }
}

/// With no parameter and no weights, nothing says that a PIR program is meant for the predictor.
/// The executor takes what only the predictor refuses.
Severity predictorsSeverity(RuleContext& context) {
  const bool bare = !formatRules(context.program).declaresVariables &&
                    context.facts.get<Parameters>().all.empty() &&
                    context.facts.weights.layout != WeightsLocation::Layout::Combined;
  return bare ? Severity::Warning : Severity::Error;
}

void checkNames(RuleContext& context, std::span<const Port> ports, std::string_view noun) {
  std::unordered_map<std::string_view, const Port*> seen;
  for (const Port& port : ports) {
    const auto [earlier, isNew] = seen.try_emplace(port.name, &port);
    if (port.name.empty()) {
      reportPort(context, port, fmt::format("an {} has no name", noun))
          .detail("The predictor refuses it.")
          .help("give it a name");
    } else if (!isNew &&
               (earlier->second->var != port.var || earlier->second->column != port.column)) {
      reportPort(context, port, fmt::format("two {}s are named `{}`", noun, port.name))
          .severity(predictorsSeverity(context))
          .related(context.program[earlier->second->op], "the other one")
          .detail("Callers find them by name, and the predictor refuses the model.")
          .help("give each a name of its own");
    }
  }
}

void checkFetchesEnd(RuleContext& context, std::span<const Port> outputs) {
  for (const Port& port : outputs) {
    for (const VarId result : context.program[port.op].writes) {
      const auto readers = context.facts.get<DefUse>().readers(result);
      if (readers.empty()) continue;
      reportPort(context, port,
                 fmt::format("the result of the fetch op for `{}` is read", port.name))
          .severity(predictorsSeverity(context))
          .related(context.program[readers.front().op], "it is read here")
          .detail("The predictor removes every fetch op, and fails on one that is still used.")
          .help("read the operand of the fetch op instead");
    }
  }
}

/// The executor counts the feed ops up to the first op of another type.
void checkFeedsLead(RuleContext& context, std::span<const Port> inputs) {
  const auto ops = context.program.topBlock().ops;
  if (inputs.empty() || !ops.front().is(Trait::Feed)) return;
  for (const Op& op : ops.first(inputs.size())) {
    if (op.is(Trait::Feed)) continue;
    context.report("{} comes between the feed ops", op.type)
        .at(op)
        .detail("Paddle's executor finds only the feed ops before it, and refuses the inputs.")
        .help("move all feed ops to the start of the block");
    return;
  }
}

/// A PIR program that is run from Python finds such values in its scope, so only one that comes
/// with weights is sure to fail.
void checkStoredValues(RuleContext& context) {
  const Program& program = context.program;
  using Layout = WeightsLocation::Layout;
  const Layout layout = context.facts.weights.layout;
  const Severity severity = layout == Layout::Combined ? Severity::Error : Severity::Warning;
  for (const Parameter& parameter : context.facts.get<Parameters>().all) {
    const Op& op = program[parameter.op];
    if (op.is(Trait::Feed)) {
      context.report("`{}` is a persistable `data` op in an export", parameter.name)
          .at(op)
          .about(parameter.var)
          .severity(severity)
          .detail(
              "Paddle saves it with the weights, and its predictor, which treats it as an input, "
              "then refuses the weights.")
          .help(
              "create it with `paddle.create_parameter`, or make it a real input, and export "
              "again");
    } else if (op.block != program.topBlock().id &&
               !program.findOwn(program.topBlock().id, parameter.name)) {
      context.report("parameter `{}` is declared only inside a branch or loop", parameter.name)
          .at(op)
          .about(parameter.var)
          .severity(severity)
          .detail(
              "Paddle saves and loads the parameters of block 0 only, and then cannot find this "
              "one.")
          .help("create the parameter before the branch or loop, and export again");
    }
  }
}

void check(RuleContext& context) {
  const Program& program = context.program;
  const auto& ports = context.facts.get<Interface>();
  checkColumns(context, ports.inputs, "input");
  checkColumns(context, ports.outputs, "output");
  if (!context.facts.get<Roles>().isExport()) return;
  if (!formatRules(program).declaresVariables) {
    checkNames(context, ports.inputs, "input");
    checkNames(context, ports.outputs, "output");
    checkFetchesEnd(context, ports.outputs);
    checkStoredValues(context);
  } else {
    checkFeedsLead(context, ports.inputs);
  }
  // Half of a PIR program hands its results on through shadow_output.
  if (!ports.outputs.empty() || program.has(Trait::HandsOn)) return;
  context.report("the export has {} and no output", counted(ports.inputs.size(), "input"))
      .at(program.topBlock().id)
      .severity(predictorsSeverity(context))
      .detail("It has no fetch op, so running it returns nothing.")
      .help("export it again with the variables to return; for half of a program, pass --partial");
}

}  // namespace

extern const Rule kRule{
    .name = "bad-interface",
    .group = Group::Structure,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "The model's inputs, outputs or parameters are not where Paddle looks for them.",
    .why =
        "Paddle orders inputs and outputs by the `col` of their feed and fetch ops. With a gap it "
        "fails, with a repeat one result overwrites another, and with no fetch op the model "
        "returns nothing. In PIR, their names must also be distinct. A PIR export cannot have a "
        "persistable `data` op, or a parameter that is declared only inside a region; those two "
        "are warnings where no weights are read, since a script may fill the scope itself. Missing "
        "outputs and repeated names in a PIR program with no parameters are warnings too. Paddle's "
        "errors include `KeyError: ''` for a gap, `Cannot find gain in scope` for a parameter "
        "`gain` in a region, and `Not allowed to load partial data via load_combine_op` for a "
        "persistable `data` op.",
    .example = "A script removes the second of three feed ops and leaves the columns 0 and 2.",
    .remedy =
        "Number the columns from 0 without gaps. `proglint fix --remove-unused-feeds` removes an "
        "input and renumbers the rest.",
    .check = check,
};

}  // namespace proglint::rules::bad_interface
