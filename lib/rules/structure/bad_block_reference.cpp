#include <algorithm>

#include "analysis/deletion/skip_lists.h"
#include "ops/traits.h"
#include "rules/context.h"
#include "semantics/format_rules.h"
#include "semantics/gradient_pairs.h"
#include "semantics/roles.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint::rules::bad_block_reference {
namespace {

constexpr const char* kHelp =
    "the pass that edited the blocks must also update the indices that refer to them";

std::string blockCount(const Program& program) { return counted(program.blocks.size(), "block"); }

/// Whether the parents of `block` lead back to it, and it is the first block of that cycle.
bool startsParentCycle(const Program& program, const Block& block) {
  BlockId at = block.parent;
  for (std::size_t steps = 0; at && at > block.id && steps < block.scopes.size(); ++steps) {
    at = program[at].parent;
  }
  return at == block.id;
}

/// The executor nests scopes by the ops that run the blocks, and looks at a parent only when
/// nothing else leads out of a block. The predictor's passes follow every index of the blocks that
/// the top block runs.
void checkLinks(RuleContext& context, const Block& block) {
  const Program& program = context.program;
  const std::int64_t index = block.id.index();
  const bool predictorFollows = block.owner && program[block.owner].block.index() == 0 &&
                                context.facts.get<Roles>().isExport();
  const auto report = [&](std::string message, bool fails, std::string_view failure) {
    return context.report(std::move(message))
        .at(block.id)
        .severity(fails ? Severity::Error : Severity::Warning)
        .detail(std::string(
            fails
                ? failure
                : "The executor does not follow this index here, but tools that look up names do."))
        .help(kHelp);
  };
  if (index > 0 && (block.storedParent == index || startsParentCycle(program, block))) {
    report(fmt::format("block {} is its own {}", index, block.parent ? "ancestor" : "parent"),
           block.owner && !block.forward,
           "Paddle hangs when it looks for a variable that the block does not declare.")
        .data("parent", block.storedParent);
  } else if (index > 0 && !block.parent) {
    const bool gradientFollows =
        block.owner && program[block.owner].is(Trait::Loop) &&
        std::ranges::any_of(context.facts.get<GradientPairs>().all, [&](const GradientPair& pair) {
          return contains(pair.forwards, block.owner);
        });
    report(
        fmt::format("block {} has parent {}, but the program has {}", index, block.storedParent,
                    blockCount(program)),
        gradientFollows || (predictorFollows && block.storedParent != -1),
        gradientFollows ? "The loop's gradient op crashes on it." : "The predictor crashes on it.")
        .data("parent", block.storedParent);
  }
  if (block.storedForward != -1 && !program.blockAt(block.storedForward)) {
    report(fmt::format("block {} has forward block {}, but the program has {}", index,
                       block.storedForward, blockCount(program)),
           predictorFollows, "The predictor crashes on it.")
        .data("forward_block", block.storedForward);
  }
  if (block.storedIndex != index) {
    report(fmt::format("block {} says that its index is {}", index, block.storedIndex),
           static_cast<bool>(block.owner),
           "Ops refer to a block by its position in the file, but Paddle then uses the `idx` that "
           "the block stores.")
        .data("index", block.storedIndex);
  }
}

void checkOwned(RuleContext& context, const Op& op, BlockId owned, IdMap<BlockId, OpId>& owners) {
  const Program& program = context.program;
  if (program.enclosingOp(op.id, owned)) {
    context.report("{} runs block {}, which contains the op itself", op.type, owned.index())
        .at(op)
        .detail("Paddle refuses it, or recurses until it crashes.")
        .help(kHelp)
        .data("block", owned.index());
  } else if (const OpId earlier = std::exchange(owners[owned], op.id)) {
    context.report("{} runs block {}, which another op already owns", op.type, owned.index())
        .at(op)
        .related(program[earlier], fmt::format("{} owns it first", program[earlier].type))
        .detail("Paddle refuses a block with two owners.")
        .help("give each op a block of its own")
        .data("block", owned.index());
  }
}

void checkAttributes(RuleContext& context, const Op& op, IdMap<BlockId, OpId>& owners) {
  const Program& program = context.program;
  for (const Attribute& attribute : op.attributes) {
    if (attribute.type != AttributeType::Block && attribute.type != AttributeType::Blocks) continue;
    for (const std::int64_t index : attribute.integers()) {
      if (program.blockAt(index)) continue;
      context
          .report("{} refers to block {}, but the program has {}", op.type, index,
                  blockCount(program))
          .at(op)
          .detail("Paddle crashes when it loads the program.")
          .help(kHelp)
          .data("attribute", attribute.name)
          .data("block", index);
    }
  }
  if (op.subBlocks.empty()) return;
  for (const std::int64_t index : ownedBlockIndices(op)) {
    if (const BlockId owned = program.blockAt(index)) checkOwned(context, op, owned, owners);
  }
}

void check(RuleContext& context) {
  const Program& program = context.program;
  if (formatRules(program).nestsBlocks) return;
  for (const Block& block : program.blocks) checkLinks(context, block);
  IdMap<BlockId, OpId> owners(program.blocks.size());
  for (const Op& op : program.ops) checkAttributes(context, op, owners);
}

}  // namespace

extern const Rule kRule{
    .name = "bad-block-reference",
    .group = Group::Structure,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "A block index is out of range, forms a cycle, or gives a block two owners.",
    .why =
        "Paddle follows these indices without checking them, and crashes or hangs. It is a warning "
        "where the executor never follows the index: a forward block, or a block that no op runs. "
        "For a block with two owners, Paddle's error is `there are 2 ops which refer to the same "
        "sub_block`.",
    .example =
        "A pruning pass drops block 1 and leaves a `while` op with `sub_block: 2` in a "
        "program of two blocks.",
    .remedy =
        "Renumber `sub_block`, `blocks`, `idx`, `parent_idx` and `forward_block_idx` together "
        "whenever blocks are added or removed.",
    .check = check,
};

}  // namespace proglint::rules::bad_block_reference
