#include "edit/desc/writer.h"
#include "load/load.h"
#include "support/usage_error.h"
#include "testing/catch.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

/// Block 1 has a branch of its own, block 2, and a gradient block, block 3.
Program nestedBlocks(const std::string& innerName) {
  return loadProgram(sketch(R"(
      var x,y float32[4]
      conditional_block Cond=x -> Out=y | sub_block=#1
      conditional_block_grad Cond=x | sub_block=#3
      block 0
      var )" + innerName + R"( float32[4]
      relu X=x -> Out=y
      conditional_block Cond=x -> Out=y | sub_block=#2
      block 1
      tanh X=y -> Out=y
      block 0 1)"));
}

TEST_CASE("a block's contents move with their declarations and inner blocks", "[edit]") {
  const Program before = nestedBlocks("inner");
  Editor editor(before);
  editor.moveContents(BlockId(1), before.ops.front().id);
  editor.remove(before.ops.front().id);
  const Program after = loadProgram(writeProgramDesc(editor));
  const Block& top = after.topBlock();
  REQUIRE(top.ops.size() == 3);
  CHECK(top.ops[0].type == "relu");
  CHECK(top.ops[1].subBlocks.front() == BlockId(2));
  CHECK(after.findOwn(top.id, "inner"));
  CHECK(after.blocks[1].ops.empty());
  CHECK(after.blocks[1].variables.empty());
  CHECK(after.blocks[2].parent == top.id);
  CHECK(after.blocks[3].forward == top.id);
}

TEST_CASE("contents do not move onto a name that is taken, or into themselves", "[edit]") {
  const Program shadowing = nestedBlocks("y");
  CHECK_THROWS_AS(Editor(shadowing).moveContents(BlockId(1), shadowing.ops.front().id), UsageError);
  const Program plain = nestedBlocks("inner");
  CHECK_THROWS_AS(Editor(plain).moveContents(BlockId(1), plain.blocks[2].ops.front().id),
                  UsageError);
}

}  // namespace

}  // namespace proglint::testing
