#include <fmt/format.h>

#include <algorithm>

#include "analysis/memory/lifetimes.h"
#include "load/load.h"
#include "tests/testing/catch.h"
#include "tests/testing/run_cli.h"
#include "tests/testing/sketch.h"

namespace proglint::testing {
namespace {

/// "x 0-2" for each, sorted.
Lines lifetimesIn(const std::string& text, const AnalysisOptions& options = {}) {
  const Program program = loadProgram(text);
  Facts facts(program, options);
  Lines found;
  for (const Lifetime& life : facts.get<Lifetimes>().all()) {
    found.push_back(fmt::format("{} {}-{}{}", program[life.var].name, life.first, life.last,
                                life.keptByLoop ? " each iteration" : ""));
  }
  std::ranges::sort(found);
  return found;
}

TEST_CASE("A tensor lives from its first write until it is freed", "[memory]") {
  const std::string text = sketch(R"(
    var x,y,z,late,size,unnamed float32[4]
    var w float32[4] persistable
    feed x 0
    elementwise_add X=x Y=w -> Out=y
    feed late 1
    elementwise_add X=y Y=late -> Out=z
    fill_constant_batch_size_like Input=x -> Out=size
    fetch z 0)");
  CHECK(lifetimesIn(text) == Lines{"late 1-3", "size 4-4", "x 0-1", "y 1-3", "z 3-5"});
  CHECK(lifetimesIn(text, {.keep = {"y"}, .unpersist = {"w"}}) ==
        Lines{"late 1-3", "size 4-4", "w 0-1", "x 0-1", "y 1-5", "z 3-5"});
}

TEST_CASE("What a loop captures lives for the whole loop", "[memory]") {
  CHECK(lifetimesIn(sketch(R"(
    var x,y float32[4]
    var c bool[1]
    var s scopes
    feed x 0
    feed c 1
    while X=x Condition=c -> Out=y StepScopes=s | sub_block=#1
    fetch y 0
    block 0
    var a,b float32[4]
    relu X=x -> Out=a
    relu X=a -> Out=b
    relu X=b -> Out=y)")) == Lines{"a 3-4", "b 4-5", "c 1-5", "x 0-5", "y 2-6"});
}

TEST_CASE("A loop keeps what its gradient reads, once for each iteration", "[memory]") {
  const Lines found = lifetimesIn(sketch(R"(
    var x,y,x@GRAD,y@GRAD float32[4]
    var c bool[1]
    var s scopes
    while X=x Condition=c -> Out=y StepScopes=s | sub_block=#1
    while_grad X=x Out=y Out@GRAD=y@GRAD StepScopes=s -> X@GRAD=x@GRAD | sub_block=#2
    block 0
    var a float32[4]
    relu X=x -> Out=a
    relu X=a -> Out=y
    block 0 1
    relu_grad Out=a Out@GRAD=y@GRAD -> X@GRAD=x@GRAD)"));
  CHECK(found.front() == "a 1-4 each iteration");
}

TEST_CASE("A shard is absent between its lives", "[memory]") {
  CHECK(lifetimesIn(sketch(R"(
    var w float32[4] persistable
    var x,y float32[4]
    c_broadcast X=w -> Out=w
    relu X=w -> Out=x
    relu X=x -> Out=y
    c_broadcast X=w -> Out=w)"),
                    {.unpersist = {"w"}, .shard = true}) ==
        Lines{"w 0-1", "w 3-3", "x 1-2", "y 2-2"});
}

TEST_CASE("A fused buffer stands for its members", "[memory]") {
  CHECK(lifetimesIn(sketch(R"(
    var w float32[4] persistable
    var g,h,y float32[4]
    var fused float32[8]
    coalesce_tensor Input=w,w -> Output=g,h FusedOutput=fused
    relu X=w -> Out=g
    relu X=g -> Out=y)")) == Lines{"fused 0-2", "y 2-2"});
}

TEST_CASE("PIR values that share a buffer have one lifetime", "[memory]") {
  CHECK(lifetimesIn(sketchPir(R"(
    p -> 1:float32[4] | w
    data -> 2:float32[4] | name='x'
    relu 2 -> 3:float32[4]
    add_ 3 2 -> 4:float32[4]
    builtin.combine 4 4 -> 5:vec:float32[4]+float32[4]
    add_n 5 -> 6:float32[4]
    add_ 1 6 -> 7:float32[4]
    fetch 6 -> 8:float32[4] | name='y' col=0)")) == Lines{"%2 1-3", "%3 2-5", "%6 5-7"});
}

TEST_CASE("A PIR list stands for its members that have no number", "[memory]") {
  CHECK(lifetimesIn(sketchPir(R"(
    data -> 1:float32[2,4] | name='x'
    unbind 1 -> 2:vec:float32[4]+float32[4] | axis=0
    builtin.split 2 -> 3:float32[4] 4:float32[4]
    unbind 1 -> 5:vec:float32[4]+float32[4] | axis=0
    add_n 5 -> 6:float32[4]
    add 3 6 -> 7:float32[4])")) ==
        Lines{"%1 0-3", "%3 1-5", "%4 1-1", "%5 3-4", "%6 4-5", "%7 5-5"});
}

}  // namespace
}  // namespace proglint::testing
