#include "analysis/def_use.h"
#include "analysis/execution_order.h"
#include "analysis/gradient_pairs.h"
#include "rules/context.h"
#include "support/suggest.h"
#include "support/text.h"

namespace proglint::rules::undeclared_variable {
namespace {

/// Suggestions compare with every name in reach, so only the first findings get one.
constexpr std::size_t kMostSuggestions = 10;

/// Python creates a reader's queue in the scope, and Paddle makes up a variable for `@TEMP@`.
bool needsNoDeclaration(const Op& op, const Slot& slot, std::string_view name) {
  return slot.name == "blocking_queue" || name == "@TEMP@" || op.type == "fetch_barrier" ||
         op.type == "send_barrier";
}

/// A branch lists what its block reads only to keep it alive.
bool isIgnoredAtRunTime(const Op& op, const Slot& slot) {
  return op.type == "conditional_block" && slot.name == "Input";
}

/// A gradient block runs in the scope that its forward op left, whatever its forward index says.
IdMap<BlockId, BlockId> forwardBlocksAtRunTime(Facts& facts) {
  const Program& program = facts.program;
  IdMap<BlockId, BlockId> forward(program.blocks.size());
  for (const GradientPair& pair : facts.get<GradientPairs>().all) {
    const auto own = program[pair.gradient].subBlocks;
    if (pair.forwards.size() != 1 || own.empty()) continue;
    const auto blocks = program[pair.forwards.front()].subBlocks;
    if (!blocks.empty()) forward[own.front()] = blocks.front();
  }
  return forward;
}

std::string adviceFor(const Program& program, const Op& op, std::string_view name) {
  for (const Block& block : program.blocks) {
    if (!program.findOwn(block.id, name)) continue;
    return fmt::format(
        "block {} declares it, out of this op's reach; declare it in a block around both",
        block.id.index());
  }
  std::vector<std::string_view> inReach;
  for (const BlockId scope : program[op.block].scopes) {
    for (const VarId var : program[scope].variables) inReach.push_back(program[var].name);
  }
  return "declare it, or correct the name" + didYouMean(name, inReach);
}

void check(RuleContext& context) {
  const Program& program = context.program;
  // A PIR number with no definition is a value that nothing wrote: read-before-write has it.
  // Undeclared names are added after all declarations.
  if (program.isPir() || program.variables.back().declared()) return;
  const auto& uses = context.facts.get<DefUse>();
  IdMap<VarId, bool> reported(program.variables.size());
  const auto forwardBlocks = forwardBlocksAtRunTime(context.facts);
  std::size_t count = 0;
  const auto checkSlot = [&](const Op& op, const Slot& slot) {
    for (const VarId var : slot.vars) {
      const std::string_view name = program[var].name;
      if (!var || program[var].declared() || reported[var] || needsNoDeclaration(op, slot, name))
        continue;
      if (forwardBlocks[op.block] && program.find(forwardBlocks[op.block], name)) continue;
      reported[var] = true;
      const std::size_t times = uses.readers(var).size() + uses.writers(var).size();
      const bool harmless = times == 1 && isIgnoredAtRunTime(op, slot);
      context.report("{} names `{}` in {}, which is not declared", op.type, name, slot.name)
          .at(op)
          .about(var)
          .severity(harmless ? Severity::Warning : Severity::Error)
          .detail(harmless
                      ? "The op does not read it, but the name that was meant is not kept alive."
                      : fmt::format("Paddle fails or crashes here. The program names it {}.",
                                    counted(times, "time")))
          .help(count++ < kMostSuggestions ? adviceFor(program, op, name)
                                           : "declare it, or correct the name")
          .data("slot", slot.name);
    }
  };
  for (const OpId id : context.facts.get<ExecutionOrder>().ops()) {
    const Op& op = program[id];
    // Blocks that are wrongly linked hide declarations from their ops.
    const OpId owner = program[op.block].owner;
    if (context.hasErrorAt(op) || (owner && context.hasErrorAt(program[owner]) && count == 0))
      continue;
    for (const Slot& slot : op.inputs) checkSlot(op, slot);
    for (const Slot& slot : op.outputs) checkSlot(op, slot);
  }
}

}  // namespace

extern const Rule kRule{
    .name = "undeclared-variable",
    .group = Group::Structure,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "An op names a variable that no block in its reach declares.",
    .why =
        "Paddle creates only the variables that blocks declare, and fails or crashes at the first "
        "op that names another. A block sees its own variables and those of its parents and "
        "forward blocks, not those of a sibling. It is a warning in the `Input` list of a "
        "`conditional_block`, which the op does not read.",
    .example = "A pass renames `linear_0.b_0` in block 0 and misses an op in the loop body.",
    .remedy =
        "Correct the name, or declare the variable in a block around all the ops that use it.",
    .check = check,
};

}  // namespace proglint::rules::undeclared_variable
