#include <algorithm>
#include <unordered_set>

#include "ir/limits.h"
#include "ops/traits.h"
#include "rules/context.h"
#include "semantics/def_use.h"
#include "semantics/execution_order.h"
#include "semantics/format_rules.h"
#include "semantics/gradient_pairs.h"
#include "semantics/roles.h"
#include "support/suggest.h"

namespace proglint::rules::undeclared_variable {
namespace {

/// Suggestions compare with every name in reach, so only the first findings get one.
constexpr std::size_t kMostSuggestions = 10;

/// Python creates a reader's queue in the scope, and Paddle makes up a variable for `@TEMP@`.
bool needsNoDeclaration(const Op& op, const Slot& slot, std::string_view name) {
  return slot.name == "blocking_queue" || name == "@TEMP@" || op.is(Trait::NeedsNoDeclarations);
}

/// A branch lists what its block reads only to keep it alive.
bool isIgnoredAtRunTime(const Op& op, const Slot& slot) {
  return op.is(Trait::Branch) && !op.is(Trait::Gradient) && slot.name == "Input";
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
        "block {} declares it, but this op cannot see that block; declare it in a parent block of "
        "both",
        block.id.index());
  }
  std::vector<std::string_view> inReach;
  for (const BlockId scope : program[op.block].scopes) {
    for (const VarId var : program[scope].variables) inReach.push_back(program[var].name);
  }
  return "declare it, or correct the name" + didYouMean(name, inReach);
}

class UndeclaredNames {
 public:
  explicit UndeclaredNames(RuleContext& context)
      : context_(context),
        program_(context.program),
        forwardBlocks_(forwardBlocksAtRunTime(context.facts)),
        reported_(program_.variables.size()) {
    for (const Variable& var : program_.variables) {
      if (var.persistable && var.block.index() != 0) innerPersistables_.insert(var.name);
    }
  }

  void checkSlot(const Op& op, const Slot& slot) {
    for (const VarId var : slot.vars) {
      const std::string_view name = program_[var].name;
      if (!var || program_[var].declared() || reported_[var] || needsNoDeclaration(op, slot, name))
        continue;
      if (forwardBlocks_[op.block] && program_.find(forwardBlocks_[op.block], name)) continue;
      if (isInEnclosingScope(op, name)) continue;
      reported_[var] = true;
      report(op, slot, program_[var]);
    }
  }

 private:
  /// At run time a block's scope lies in that of the op that runs it, whatever its parent index.
  [[nodiscard]] bool isInEnclosingScope(const Op& op, std::string_view name) const {
    OpId owner = program_[op.block].owner;
    for (std::size_t depth = 0; owner && depth < kMaxNesting; ++depth) {
      const Block& around = program_[program_[owner].block];
      if (program_.findOwn(around.id, name)) return true;
      owner = around.owner;
    }
    return false;
  }

  /// Why Paddle runs all the same; empty if it does not.
  std::string_view excuse(const Variable& var) {
    if (innerPersistables_.contains(var.name) && !context_.facts.get<Roles>().isExport()) {
      return "Persistable variables share one scope, so the executor finds it, but saving and "
             "loading may not.";
    }
    const auto& uses = context_.facts.get<DefUse>();
    const auto isIgnored = [&](const Use& use) {
      return isIgnoredAtRunTime(program_[use.op], program_[use.op].inputs[use.slot]);
    };
    if (uses.writers(var.id).empty() && std::ranges::all_of(uses.readers(var.id), isIgnored)) {
      return "The op does not read it, but the variable that was meant may be freed too early.";
    }
    return {};
  }

  void report(const Op& op, const Slot& slot, const Variable& var) {
    const std::string_view harmless = excuse(var);
    context_.report("{} names `{}` in {}, which is not declared", op.type, var.name, slot.name)
        .at(op)
        .about(var.id)
        .severity(harmless.empty() ? Severity::Error : Severity::Warning)
        .detail(std::string(harmless.empty() ? "Paddle fails or crashes here." : harmless))
        .help(count_++ < kMostSuggestions ? adviceFor(program_, op, var.name)
                                          : "declare it, or correct the name")
        .data("slot", slot.name);
  }

  RuleContext& context_;
  const Program& program_;
  IdMap<BlockId, BlockId> forwardBlocks_;
  std::unordered_set<std::string_view> innerPersistables_;
  IdMap<VarId, bool> reported_;
  std::size_t count_ = 0;
};

void check(RuleContext& context) {
  const Program& program = context.program;
  // A PIR number with no definition is a value that nothing wrote: read-before-write has it.
  // Undeclared names are added after all declarations.
  if (!formatRules(program).declaresVariables || program.variables.back().declared()) return;
  UndeclaredNames names(context);
  for (const OpId id : context.facts.get<ExecutionOrder>().ops()) {
    const Op& op = program[id];
    // A block that the wrong op runs may not see its variables.
    const OpId owner = program[op.block].owner;
    if (context.hasErrorAt(op) || (owner && context.hasErrorAt(program[owner]))) continue;
    for (const Slot& slot : op.inputs) names.checkSlot(op, slot);
    for (const Slot& slot : op.outputs) names.checkSlot(op, slot);
  }
}

}  // namespace

extern const Rule kRule{
    .name = "undeclared-variable",
    .group = Group::Structure,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "An op names a variable that is not declared in any block that the op can see.",
    .why =
        "Paddle creates only the variables that blocks declare, and fails or crashes at the first "
        "op that names another. A block sees its own variables and those of its parents and "
        "forward blocks, not those of a sibling. It is a warning in the `Input` list of a "
        "`conditional_block`, which the op does not read. Paddle's error is `not in "
        "VariableScope`, after the variable's name.",
    .example = "A pass renames `linear_0.b_0` in block 0 and misses an op in the loop body.",
    .remedy =
        "Correct the name, or declare the variable in a block that encloses all the ops that use "
        "it.",
    .check = check,
};

}  // namespace proglint::rules::undeclared_variable
