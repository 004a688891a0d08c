#include "edit/adapters/rewrite.h"
#include "edit/adapters/spellings.h"

namespace proglint::rewrites {

/// oneDNN runs a cast to the same type, and the predictor then converts the layout of its result.
/// An `assign` would pass the layout on.
void storedLayouts(const RewriteRound& round) {
  Editor& editor = round.editor;
  for (const auto& chain : round.pitfallsFor("cast")) {
    const Op& write = *chain.back().op;
    const VarId element = write.firstInput("x");
    const Type& type = round.facts.program[element].type;
    const VarId copy = editor.createTemporary(write.block, declarationLike(type));
    insertCast(editor, write.id, {element, type.dataType}, {copy, type.dataType});
    editor.setInput(write.id, {"x", {copy}});
    round.record(write, "now stores a copy, which has left oneDNN's layout");
  }
}

}  // namespace proglint::rewrites
