#include "edit/adapters/rewrite.h"
#include "edit/adapters/spellings.h"
#include "ops/traits.h"
#include "support/contains.h"

namespace proglint::rewrites {
namespace {

/// The op that a pass would fuse into those before it: the last that computes.
const Link& fusedLink(std::span<const Link> chain) {
  const bool endsInList = chain.back().op->is(Trait::MakesList);
  return chain[chain.size() - (endsInList ? 2 : 1)];
}

}  // namespace

/// The predictor's passes fuse only neighbours, and none of them looks through an `assign`.
void fusionBarrier(const RewriteRound& round) {
  Editor& editor = round.editor;
  for (const auto& chain : round.pitfallsFor("barrier")) {
    const auto [op, value] = fusedLink(chain);
    if (editor.edits(op->id) != nullptr) continue;
    const VarId copy = insertCopy(editor, *op, value);
    for (const Slot& slot : op->inputs) {
      if (contains(slot.vars, value)) editor.setInput(op->id, {std::string(slot.name), {copy}});
    }
    round.record(*op, "now reads a copy, so that the predictor does not fuse it");
  }
}

}  // namespace proglint::rewrites
