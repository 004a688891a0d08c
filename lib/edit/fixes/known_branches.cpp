#include <algorithm>
#include <optional>
#include <set>
#include <string>

#include "analysis/shapes/shapes.h"
#include "edit/adapters/spellings.h"
#include "edit/fixes/surgery.h"
#include "ops/traits.h"
#include "semantics/control_flow.h"
#include "semantics/def_use.h"
#include "semantics/format_rules.h"
#include "semantics/roles.h"
#include "semantics/storage.h"

namespace proglint {
namespace {

class BranchFolder {
 public:
  explicit BranchFolder(const FixRound& round)
      : round_(round),
        editor_(round.editor),
        program_(round.facts.program),
        shapes_(round.facts.get<Shapes>()),
        uses_(round.facts.get<DefUse>()) {}

  void run() {
    for (const Op& op : program_.ops) {
      if (op.is(Trait::InPlace) && !op.writes.empty())
        overwritten_.insert(round_.facts.get<Storage>().tensor(op.writes.front()));
    }
    for (const Op& op : program_.topBlock().ops) {
      if (op.is(Trait::Selects)) {
        foldSelection(op);
      } else if (op.is(Trait::Branch)) {
        formatRules(program_).nestsBlocks ? foldRegions(op) : foldBlock(op);
      }
    }
  }

 private:
  /// The one number that the variable always holds.
  [[nodiscard]] std::optional<std::int64_t> known(VarId var) const {
    const OpId writer = var ? uses_.soleWriter(var) : OpId();
    if (!writer || program_[writer].block != program_.topBlock().id || program_[var].persistable ||
        overwritten_.contains(round_.facts.get<Storage>().tensor(var))) {
      return std::nullopt;
    }
    const shapes::Tensor& tensor = shapes_.of(var);
    if (!tensor.trusted || tensor.values.size() != 1 || !tensor.values.front().known())
      return std::nullopt;
    return tensor.values.front().value();
  }

  /// PIR: the results of `if` become copies of what the side yields.
  void foldRegions(const Op& op) {
    const auto holds = known(conditionOf(op));
    if (!holds || op.subBlocks.size() != 2) return;
    const Block& side = program_[op.subBlocks[*holds != 0 ? 0 : 1]];
    const auto values = yielded(program_, side.id);
    const auto isTensor = [&](VarId var) {
      return program_[var].type.kind == VarKind::DenseTensor;
    };
    if (values.size() != op.writes.size() || !std::ranges::all_of(values, isTensor)) return;
    if (!side.ops.empty() && side.ops.back().is(Trait::Yield)) editor_.remove(side.ops.back().id);
    editor_.moveContents(side.id, op.id);
    for (std::size_t i = 0; i < values.size(); ++i)
      insertAssign(editor_, op.id, values[i], op.writes[i]);
    finish(op);
  }

  void foldBlock(const Op& op) {
    const auto holds = known(conditionOf(op));
    if (!holds || op.subBlocks.size() != 1 || !op.flag("is_scalar_condition")) return;
    const Block& block = program_[op.subBlocks.front()];
    if (*holds == 0) {
      empty(block);
      return finish(op);
    }
    // An exporter declares a parameter again in each block that reads it.
    const auto outer = [&](VarId var) { return editor_.find(op.block, program_[var].name); };
    const auto shadows = [&](VarId var) {
      const VarId other = outer(var);
      return other && !(program_[other].persistable && program_[var].persistable);
    };
    if (std::ranges::any_of(block.variables, shadows)) return;
    for (const VarId var : block.variables) {
      if (outer(var)) editor_.remove(var);
    }
    editor_.moveContents(block.id, op.id);
    finish(op);
  }

  // NOLINTNEXTLINE(misc-no-recursion): a sound program's blocks nest, to a limited depth.
  void empty(const Block& block) {
    for (const Op& op : block.ops) {
      editor_.remove(op.id);
      for (const BlockId inner : op.subBlocks) empty(program_[inner]);
    }
  }

  void foldSelection(const Op& op) {
    const auto chosen = known(op.firstInput("Mask"));
    const auto sides = op.input("X");
    if (!chosen || *chosen < 0 || *chosen >= std::ssize(sides) || op.writes.size() != 1) return;
    insertAssign(editor_, op.id, sides[*chosen], op.writes.front());
    editor_.remove(op.id);
  }

  void finish(const Op& op) {
    editor_.remove(op.id);
    round_.changes.push_back({.kind = FixKind::Branch,
                              .place = round_.origins[op.id.index()],
                              .opType = std::string(op.type)});
  }

  const FixRound& round_;
  Editor& editor_;
  const Program& program_;
  const Shapes& shapes_;
  const DefUse& uses_;
  std::set<VarId> overwritten_;
};

}  // namespace

void foldBranches(const FixRound& round) {
  // A gradient op needs the scope that its branch has left.
  const Program& program = round.facts.program;
  if (program.has(Trait::Branch) && !program.has(Trait::Gradient) &&
      round.facts.get<Roles>().isExport())
    BranchFolder(round).run();
}

}  // namespace proglint
