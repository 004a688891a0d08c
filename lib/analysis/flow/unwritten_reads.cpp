#include "analysis/flow/unwritten_reads.h"

#include <algorithm>

#include "ops/conditional_inputs.h"
#include "ops/traits.h"
#include "semantics/control_flow.h"
#include "semantics/def_use.h"
#include "semantics/effects.h"
#include "semantics/execution_order.h"
#include "semantics/format_rules.h"
#include "semantics/forward_schemas.h"
#include "support/contains.h"

namespace proglint {
namespace {

bool toleratesEmptyInput(const Op& op, const Slot& slot) {
  return op.is(Trait::ToleratesEmptyInput) ||
         isOneOf(slot.name, {"DropoutState", "ReserveSpace"}) ||
         (op.is(Trait::ConditionalInputs) && passesOver(op, slot.name));
}

class VariableWalk {
 public:
  VariableWalk(Facts& facts, std::vector<UnwrittenRead>& found)
      : facts_(facts), program_(facts.program), found_(found), settled_(program_.variables.size()) {
    for (const Variable& var : program_.variables) {
      settled_[var.id] = var.persistable || !var.type.holdsTensors();
    }
  }

  void visit(const Op& op) {
    for (const Slot& slot : op.inputs) {
      const bool onlyListed = repeatsBlockUses(program_, op, slot);
      for (const VarId var : slot.vars) {
        if (onlyListed && !isFilledWithZeros(op, slot, var) && !isLookedAtByLoop(op, var)) continue;
        if (program_[var].type.kind == VarKind::TensorArray && !op.is(Trait::NeedsElements))
          continue;
        if (settled_[var] || toleratesEmptyInput(op, slot) || mayComeFromEarlierPass(op, var))
          continue;
        settled_[var] = true;
        found_.push_back({op.id, &slot, var});
      }
    }
    if (!op.subBlocks.empty() && onlyRunsItsBlocks(op)) return;
    const std::vector<VarId> skipped = gradientsLeftEmpty(op);
    for (const Slot& slot : op.outputs) {
      if (isStrayOutput(op, slot)) continue;
      for (const VarId var : slot.vars) {
        if (!std::ranges::binary_search(skipped, var)) settled_[var] = true;
      }
    }
    for (const BlockId block : op.subBlocks) provideInputs(op, block);
  }

 private:
  /// No kernel fills a slot that the op does not declare. Other releases may have declared it.
  [[nodiscard]] bool isStrayOutput(const Op& op, const Slot& slot) const {
    const OpSchema* schema = op.outputs.size() > 1 ? facts_.schema(op) : nullptr;
    return schema != nullptr && schema->kernelInputs == KernelInputs::Signature &&
           !op.is(Trait::Gradient) && !slot.vars.empty() && schema->output(slot.name) == nullptr &&
           isOfChosenRelease(facts_);
  }

  /// A loop's gradient op makes zeros for an incoming gradient that holds nothing, from its
  /// declared shape. It cannot if that is dynamic.
  [[nodiscard]] bool isFilledWithZeros(const Op& op, const Slot& slot, VarId var) const {
    const auto writers = facts_.get<DefUse>().writers(var);
    const auto comesLater = [&](const Use& use) {
      return program_[use.op].block == op.block && use.op > op.id;
    };
    return op.is(Trait::Loop) && slot.name == "Out@GRAD" && op.block.index() == 0 &&
           program_[var].type.kind == VarKind::DenseTensor &&
           !elementCount(program_[var].type.dims) && std::ranges::any_of(writers, comesLater);
  }

  /// Paddle 2.6's loop notes the device of each tensor that it lists, before its first pass.
  [[nodiscard]] bool isLookedAtByLoop(const Op& op, VarId var) const {
    return op.is(Trait::Loop) && !op.is(Trait::Gradient) && op.block.index() == 0 &&
           program_[var].type.kind == VarKind::DenseTensor && isOfChosenRelease(facts_) &&
           facts_.opSet.release().majorVersion() == 2;
  }

  /// A branch's gradient op copies each gradient out of its block, even one that no op wrote.
  [[nodiscard]] std::vector<VarId> gradientsLeftEmpty(const Op& op) const {
    if (op.subBlocks.empty() || !op.is(Trait::Branch)) return {};
    const auto inputs = op.input("Input");
    const auto gradients = op.output("Input@GRAD");
    std::vector<VarId> empty;
    for (std::size_t i = 0; i < std::min(inputs.size(), gradients.size()); ++i) {
      const std::string name = std::string(program_[inputs[i]].name) + "@GRAD";
      const VarId inner = program_.findOwn(op.subBlocks.front(), name);
      if (inner && facts_.get<DefUse>().writers(inner).empty()) empty.push_back(gradients[i]);
    }
    std::ranges::sort(empty);
    return empty;
  }

  /// Gradient ops copy their inputs into the block under the same or listed names. For any other
  /// owner, nothing is assumed about the variables that its block declares.
  void provideInputs(const Op& owner, BlockId block) {
    if (!owner.is(Trait::Loop, Trait::Branch, Trait::CallsBlock)) {
      for (const VarId var : program_[block].variables) settled_[var] = true;
      return;
    }
    for (const VarId var : owner.reads)
      settled_[program_.findOwn(block, program_[var].name)] = true;
    for (const std::string_view name : owner.texts("original_output_grad"))
      settled_[program_.find(block, name)] = true;
  }

  /// A read in a branch inside a loop may be taken only after the loop has written the variable.
  bool mayComeFromEarlierPass(const Op& op, VarId var) {
    const auto writers = facts_.get<DefUse>().writers(var);
    bool conditional = false;
    OpId around = program_[op.block].owner;
    for (std::size_t depth = 0; around && depth < program_[op.block].scopes.size(); ++depth) {
      // A variable of a block inside the loop is a new one on each pass.
      if (program_[program_[var].block].owner == around) return false;
      const Op& owner = program_[around];
      const auto isInside = [&](const Use& writer) {
        return writer.op != around && program_.enclosingOp(writer.op, owner.block) == around;
      };
      const bool isLoop = owner.is(Trait::Loop);
      if (isLoop && (conditional || owner.is(Trait::Gradient)) &&
          std::ranges::any_of(writers, isInside))
        return settled_[var] = true;
      conditional = conditional || !isLoop;
      around = program_[owner.block].owner;
    }
    return false;
  }

  Facts& facts_;
  const Program& program_;
  std::vector<UnwrittenRead>& found_;
  /// It may have been written, needs no writing, or has been reported.
  IdMap<VarId, bool> settled_;
};

/// A value is visible after its op, in the same block and the regions inside it.
bool isDefinedBefore(Facts& facts, const Variable& value, const Op& reader) {
  const OpId user = value.declared() ? facts.program.enclosingOp(reader.id, value.block) : OpId();
  return user && (value.isBlockArgument || facts.get<DefUse>().soleWriter(value.id) < user);
}

/// A new array that no other op is given stays empty.
bool isNeverFilled(Facts& facts, VarId value, const Op& reader) {
  const auto& uses = facts.get<DefUse>();
  const OpId maker = uses.soleWriter(value);
  return maker && facts.program[maker].is(Trait::MakesArray) && reader.is(Trait::NeedsElements) &&
         uses.readers(value).front().op == uses.readers(value).back().op;
}

void findUndefinedValues(Facts& facts, std::vector<UnwrittenRead>& found) {
  const Program& program = facts.program;
  IdMap<VarId, bool> reported(program.variables.size());
  const auto isUnloadedParameter = [&](const Variable& value, const Slot& slot) {
    if (value.persistable || value.label.empty() || slot.name == "dropout_state_in") return false;
    const OpId writer = facts.get<DefUse>().soleWriter(value.id);
    return writer && program[writer].is(Trait::Parameter);
  };
  for (const Op& op : program.ops) {
    for (const Slot& slot : op.inputs) {
      const bool unused =
          op.is(Trait::Optimizer) && op.is(Trait::ConditionalInputs) && passesOver(op, slot.name);
      for (const VarId var : slot.vars) {
        if (!var || reported[var] || (unused && program[var].block == op.block)) continue;
        reported[var] =
            !isDefinedBefore(facts, program[var], op) || isUnloadedParameter(program[var], slot) ||
            (program[var].type.kind == VarKind::TensorArray && isNeverFilled(facts, var, op));
        if (reported[var]) found.push_back({op.id, &slot, var});
      }
    }
  }
}

}  // namespace

bool needsValue(const Facts& facts, const Op& op, const Slot& slot) {
  const OpSchema* schema = facts.schema(op);
  const SlotSchema* declared = schema != nullptr ? schema->input(slot.name) : nullptr;
  return declared != nullptr && !declared->optional && op.subBlocks.empty() &&
         !toleratesEmptyInput(op, slot) && needsBuffer(facts, op, slot) &&
         !whyIgnored(facts, op, slot);
}

UnwrittenReads::UnwrittenReads(Facts& facts) {
  if (!formatRules(facts.program).declaresVariables) {
    findUndefinedValues(facts, all);
    return;
  }
  VariableWalk walk(facts, all);
  for (const OpId op : facts.get<ExecutionOrder>().ops()) walk.visit(facts.program[op]);
}

}  // namespace proglint
