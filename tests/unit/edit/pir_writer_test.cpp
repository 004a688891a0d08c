#include "edit/pir/writer.h"

#include <nlohmann/json.hpp>
#include <random>

#include "load/load.h"
#include "support/usage_error.h"
#include "testing/catch.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

constexpr std::string_view kNestedPirSketch = R"(
    p -> 1:float32[4] | w
    data -> 2:float32[4] | name='x'
    full -> 3:bool[1] | value=1.0 note='a]},{b'
    if 3 -> 4:float32[4]
    {
    relu 2 -> 5:float32[4]
    if 3 -> 6:float32[4]
    {
    cf.yield 5
    }
    {
    cf.yield 1
    }
    cf.yield 6
    }
    {
    cf.yield 2
    }
    fetch 4 -> 7:float32[4] | name='y' col=0)";

/// Erases the same ops from a tree, numbering blocks in file order.
// NOLINTNEXTLINE(misc-no-recursion)
void eraseRemovedOps(nlohmann::json& owner, const Editor& editor, std::size_t& nextBlock) {
  if (!owner.contains("regions")) return;
  for (nlohmann::json& region : owner["regions"]) {
    nlohmann::json& ops = region["blocks"][0]["ops"];
    nlohmann::json kept = nlohmann::json::array();
    for (const Op& op : editor.program.blocks[nextBlock++].ops) {
      eraseRemovedOps(ops[op.index], editor, nextBlock);
      if (!editor.isRemoved(op.id)) kept.push_back(ops[op.index]);
    }
    ops = kept;
  }
}

TEST_CASE("removing random PIR ops leaves the rest, in any layout", "[edit]") {
  const auto tree = nlohmann::json::parse(sketchPir(kNestedPirSketch));
  std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp)
  for (const std::string& text : {tree.dump(), "\xEF\xBB\xBF" + tree.dump(1, '\t') + "\r\n"}) {
    const Program program = loadProgram(text);
    CHECK(writePir(Editor(program)) == text);
    for (unsigned round = 0; round < 20; ++round) {
      Editor editor(program);
      for (const Op& op : program.ops) {
        if (random() % 20 <= round) editor.remove(op.id);
      }
      nlohmann::json expected = tree;
      std::size_t nextBlock = 0;
      eraseRemovedOps(expected["program"], editor, nextBlock);
      CHECK(nlohmann::json::parse(writePir(editor)) == expected);
    }
  }
}

TEST_CASE("a PIR edit keeps unknown keys and the spelling of numbers", "[edit]") {
  const std::string later = R"("later": {"ops":[1.10, 1e+02, -0.0, "\"]\\"]},)";
  std::string text = sketchPir(kNestedPirSketch);
  text.insert(text.find(R"("#":"1.data")"), later);
  const Program program = loadProgram(text);
  Editor editor(program);
  editor.setAttribute(OpId(0), {"parameter_name", AttributeType::String, "a\"b"});
  editor.setAttribute(OpId(1), {"name", AttributeType::String, "image"});
  std::string expected = text;
  expected.replace(expected.find(R"("w")"), 3, R"("a\"b")");
  expected.replace(expected.find(R"("x")"), 3, R"("image")");
  CHECK(writePir(editor) == expected);

  editor.setAttribute(OpId(0), {"absent", AttributeType::Int, std::int64_t{1}});
  CHECK_THROWS_AS(writePir(editor), UsageError);
}

TEST_CASE("PIR ops are inserted and replaced, at either end of a block too", "[edit]") {
  const Program program = loadProgram(sketchPir(R"(
      data -> 1:float32[2] | name='x' old=1
      relu 1 -> 7:float32[2]
      builtin.combine 1 7 -> 3:vec:float32[2]+float32[2]
      exp 7 -> 4:float32[2])"));
  const BlockId top = program.topBlock().id;
  const VarId x = program.ops[0].writes[0];
  Editor editor(program);
  const VarId fresh = editor.createTemporary(top, {DataType::Int64, {3}});
  const OpId made = editor.insertBefore(OpId(0), {"pd_op.full", {}, {{"out", {fresh}}}});
  editor.setAttribute(made, {"value", AttributeType::Double, 2.0});
  editor.replace(OpId(1), {"pd_op.tanh", {{"x", {x}}}, {{"out", {program.ops[1].writes[0]}}}});
  editor.setInput(OpId(2), {"0", {fresh}});
  editor.removeAttribute(OpId(0), "old");
  editor.replace(OpId(3), {"pd_op.sin", {{"x", {x}}}, {{"out", {program.ops[3].writes[0]}}}});

  const Program edited = loadProgram(writePir(editor));
  CHECK(edited.opTypes == std::vector<std::string_view>{"pd_op.full", "pd_op.data", "pd_op.tanh",
                                                        "builtin.combine", "pd_op.sin"});
  CHECK(edited.ops[0].real("value") == 2);
  CHECK(edited.ops[1].attribute("old") == nullptr);
  CHECK(edited[edited.ops[3].reads[0]].name == "%8");
  CHECK(edited.ops[3].reads[1] == edited.ops[2].writes[0]);
  CHECK(formatType(edited[edited.ops[3].writes[0]].type.members()[0]) == "int64[3]");
}

TEST_CASE("PIR that repeats a key is refused, not edited in the wrong place", "[edit]") {
  std::string text = sketchPir(kNestedPirSketch);
  text.insert(text.find(R"("ops")"), R"("ops":[{}],)");
  const Program program = loadProgram(text);
  CHECK_THROWS_AS(writePir(Editor(program)), UsageError);
}

}  // namespace
}  // namespace proglint::testing
