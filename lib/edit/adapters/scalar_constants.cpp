#include <array>

#include "edit/adapters/rewrite.h"

namespace proglint::rewrites {

/// Paddle Lite's `opt` takes a `fill_constant` with no dimensions, but its runtime aborts on one.
void scalarConstants(const RewriteRound& round) {
  static constexpr std::array<std::int64_t, 1> kOne{1};
  static constexpr std::array<std::int64_t, 1> kFirstAxis{0};
  if (round.target.name != "paddlelite") return;
  Editor& editor = round.editor;
  for (const Op& op : round.facts.program.ops) {
    const VarId out = op.firstOutput("Out");
    if (op.type != "fill_constant" || !out || !op.reads.empty() || !op.integers("shape").empty()) {
      continue;
    }
    const DataType type = dataTypeFromCode(op.integer("dtype").value_or(-1));
    if (type == DataType::Unknown) continue;
    const VarId one = editor.createTemporary(op.block, {type, {1}});
    const OpId fill = editor.insertBefore(op.id, {"fill_constant", {}, {{"Out", {one}}}});
    for (const Attribute& attribute : op.attributes) editor.setAttribute(fill, attribute);
    editor.setAttribute(fill, {"shape", AttributeType::Longs, std::span<const std::int64_t>(kOne)});
    const VarId shape = editor.createTemporary(op.block, {type, {0, 1}});
    const OpId squeeze =
        editor.replace(op.id, {"squeeze2", {{"X", {one}}}, {{"Out", {out}}, {"XShape", {shape}}}});
    editor.setAttribute(squeeze,
                        {"axes", AttributeType::Ints, std::span<const std::int64_t>(kFirstAxis)});
    round.record(op, "now has one dimension, which a new `squeeze2` removes");
  }
}

}  // namespace proglint::rewrites
