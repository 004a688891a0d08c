#include "analysis/flow/unwritten_reads.h"

#include <algorithm>

#include "semantics/def_use.h"
#include "semantics/execution_order.h"
#include "semantics/op_classes.h"
#include "support/contains.h"

namespace proglint {
namespace {

/// Its block's ops write the outer variables themselves, and its other lists only keep them alive.
bool onlyRunsItsBlock(const Op& op) {
  return isOneOf(op.type, {"while", "conditional_block", "conditional_block_infer", "pylayer"});
}

/// These allocate, receive or only order their inputs, so the inputs may hold nothing yet.
bool toleratesEmptyInput(const Op& op, const Slot& slot) {
  return isOneOf(op.type, {"coalesce_tensor", "c_broadcast", "broadcast", "c_sync_calc_stream",
                           "c_sync_comm_stream", "c_wait_comm", "c_wait_compute", "nop", "depend",
                           "share_buffer", "recv", "fetch_barrier", "send_barrier",
                           "rnn_memory_helper_grad"}) ||
         isOneOf(slot.name, {"DropoutState", "ReserveSpace"});
}

/// Other ops take an empty tensor array.
bool needsElements(const Op& op) {
  return isOneOf(op.name, {"tensor_array_to_tensor", "array_to_tensor"});
}

class ProgramDescWalk {
 public:
  ProgramDescWalk(Facts& facts, std::vector<UnwrittenRead>& found)
      : facts_(facts), program_(facts.program), found_(found), settled_(program_.variables.size()) {
    for (const Variable& var : program_.variables) {
      settled_[var.id] = var.persistable || !var.type.holdsTensors();
    }
  }

  void visit(const Op& op) {
    for (const Slot& slot : op.inputs) {
      if (!op.subBlocks.empty() && slot.name != "Condition" && slot.name != "Cond") continue;
      for (const VarId var : slot.vars) {
        if (program_[var].type.kind == VarKind::TensorArray && !needsElements(op)) continue;
        if (settled_[var] || toleratesEmptyInput(op, slot) || mayComeFromEarlierPass(op, var))
          continue;
        settled_[var] = true;
        found_.push_back({op.id, &slot, var});
      }
    }
    if (!op.subBlocks.empty() && onlyRunsItsBlock(op)) return;
    for (const VarId var : op.writes) settled_[var] = true;
    for (const BlockId block : op.subBlocks) provideInputs(op, block);
  }

 private:
  /// Gradient ops copy their inputs into the block under the same or listed names. For any other
  /// owner, nothing is assumed about the variables that its block declares.
  void provideInputs(const Op& owner, BlockId block) {
    if (!isOneOf(owner.type, {"while_grad", "conditional_block_grad", "pylayer_grad"})) {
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
      const bool isLoop = owner.type.starts_with("while");
      if (isLoop && (conditional || isGradientOp(owner)) && std::ranges::any_of(writers, isInside))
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
  return maker && facts.program[maker].name == "create_array" && needsElements(reader) &&
         uses.readers(value).front().op == uses.readers(value).back().op;
}

void findPirReads(Facts& facts, std::vector<UnwrittenRead>& found) {
  const Program& program = facts.program;
  IdMap<VarId, bool> reported(program.variables.size());
  const auto isUnloadedParameter = [&](const Variable& value, const Slot& slot) {
    if (value.persistable || value.label.empty() || slot.name == "dropout_state_in") return false;
    const OpId writer = facts.get<DefUse>().soleWriter(value.id);
    return writer && program[writer].type == "builtin.parameter";
  };
  for (const Op& op : program.ops) {
    for (const Slot& slot : op.inputs) {
      for (const VarId var : slot.vars) {
        if (!var || reported[var]) continue;
        reported[var] =
            !isDefinedBefore(facts, program[var], op) || isUnloadedParameter(program[var], slot) ||
            (program[var].type.kind == VarKind::TensorArray && isNeverFilled(facts, var, op));
        if (reported[var]) found.push_back({op.id, &slot, var});
      }
    }
  }
}

}  // namespace

UnwrittenReads::UnwrittenReads(Facts& facts) {
  if (facts.program.isPir()) {
    findPirReads(facts, all);
    return;
  }
  ProgramDescWalk walk(facts, all);
  for (const OpId op : facts.get<ExecutionOrder>().ops()) walk.visit(facts.program[op]);
}

}  // namespace proglint
