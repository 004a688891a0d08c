#include "analysis/deletion/eager_deletion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "load/load.h"
#include "support/contains.h"
#include "testing/catch.h"
#include "testing/random_program.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

/// For each op of each block, the names that it frees, joined by spaces.
using FreeTable = std::vector<std::vector<std::string>>;

FreeTable freeTableOf(const std::string& text, const AnalysisOptions& options = {}) {
  const Program program = loadProgram(text);
  Facts facts(program, options);
  FreeTable table(program.blocks.size());
  for (const Op& op : program.ops) {
    std::vector<std::string_view> names;
    for (const VarId var : facts.get<EagerDeletion>().frees(op.id))
      names.push_back(program[var].name);
    table[op.block.index()].push_back(fmt::format("{}", fmt::join(names, " ")));
  }
  return table;
}

bool plainOpUses(const PlainProgram::Op& op, const std::string& name) {
  const auto holds = [&](const PlainProgram::Slot& slot) { return contains(slot.vars, name); };
  const auto needs = [&](const PlainProgram::Slot& slot) {
    return holds(slot) && (op.type != "elementwise_add_grad" || slot.name == "Out@GRAD");
  };
  return std::ranges::any_of(op.outputs, holds) || std::ranges::any_of(op.inputs, needs);
}

/// The definition, op by op and name by name.
FreeTable plainFreeTable(const PlainProgram& program, const AnalysisOptions& options) {
  std::vector<std::vector<std::string>> skipLists(program.blocks.size());
  for (const auto& block : program.blocks) {
    for (const auto& op : block.ops) skipLists[op.subBlock] = op.skipList;
  }
  skipLists[0] = options.keep;
  FreeTable table;
  for (const auto& block : program.blocks) {
    const auto& skipList = skipLists[table.size()];
    table.emplace_back();
    for (auto op = block.ops.begin(); op != block.ops.end(); ++op) {
      std::set<std::string> freed;
      for (const auto& var : block.variables) {
        const bool may = var.type != "scopes" && !contains(skipList, var.name) &&
                         (!var.persistable || contains(options.unpersist, var.name));
        const auto uses = [&](const auto& other) { return plainOpUses(other, var.name); };
        if (may && uses(*op) && std::none_of(op + 1, block.ops.end(), uses)) freed.insert(var.name);
      }
      table.back().push_back(fmt::format("{}", fmt::join(freed, " ")));
    }
  }
  return table;
}

TEST_CASE("frees equal those of the plain definition on random programs", "[deletion]") {
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    const PlainProgram program = randomProgram(seed);
    const AnalysisOptions options{.keep = {fmt::format("v{}", seed % 12)},
                                  .unpersist = {fmt::format("v{}", seed % 7)}};
    INFO("seed " << seed);
    REQUIRE(freeTableOf(program.text(), options) == plainFreeTable(program, options));
  }
}

TEST_CASE("`shape` needs its input's buffer in 2.6 and not in 3.3", "[deletion]") {
  const std::string text = sketch(R"(
      var x,y float32[2]
      var s int32[1]
      relu X=x -> Out=y
      shape Input=x -> Out=s)");
  CHECK(freeTableOf(text) == FreeTable{{"y", "s x"}});
  CHECK(freeTableOf(text, {.release = findRelease("3.3")}) == FreeTable{{"x y", "s"}});
  CHECK(freeTableOf(text + "version { version: 3000000 }") == FreeTable{{"x y", "s"}});
}

TEST_CASE("in shard mode each later broadcast starts a new life", "[deletion]") {
  const std::string text = sketch(R"(
      var w float32[2] persistable
      var a,b float32[2] persistable
      c_broadcast X=w -> Out=w
      relu X=w -> Out=a
      tanh X=a -> Out=a
      c_broadcast X=w -> Out=w
      relu X=w -> Out=b)");
  CHECK(freeTableOf(text, {.shard = true}) == FreeTable{{"", "", "", "", ""}});
  CHECK(freeTableOf(text, {.unpersist = {"w"}}) == FreeTable{{"", "", "", "", "w"}});
  CHECK(freeTableOf(text, {.unpersist = {"w"}, .shard = true}) ==
        FreeTable{{"", "w", "", "", "w"}});
}

TEST_CASE("a loop keeps what its gradient block reads, unless the program is partial",
          "[deletion]") {
  const std::string text = sketch(R"(
      var x,x@GRAD,c,s float32[2] persistable
      while X=x Condition=c -> Out=x StepScopes=s | sub_block=#1 skip_eager_deletion_vars=['b']
      while_grad X=x Out=x StepScopes=s -> X@GRAD=x@GRAD | sub_block=#2
      block 0
      var a,b float32[2]
      tanh X=x -> Out=a
      relu X=a -> Out=b
      block 0 1
      var x@GRAD,t float32[2]
      tanh_grad Out=a Out@GRAD=t -> X@GRAD=x@GRAD)");
  CHECK(freeTableOf(text) == FreeTable{{"", ""}, {"", "b"}, {"t"}});
  CHECK(freeTableOf(text, {.partial = true}) == FreeTable{{"", ""}, {"", "a"}, {"t x@GRAD"}});
}

TEST_CASE("a PIR region frees its arguments, what it defines and what it yields", "[deletion]") {
  const std::string text = sketchPir(R"(
      data -> 1:float32[2] | name='x'
      data -> 2:bool[] | name='c'
      data -> 3:float32[2] | name='unread'
      sin 1 -> 4:float32[2]
      while 2 1 -> 5:float32[2]
      { -1:float32[2]
      add -1 4 -> 6:float32[2]
      tanh 6 -> 7:float32[2]
      cf.yield 2 7
      }
      fetch 5 -> 8:float32[2] | name='y' col=0)");
  CHECK(freeTableOf(text) == FreeTable{{"", "", "", "", "%1 %2 %4", "%5"}, {"%-1", "%6", "%7"}});
  CHECK(freeTableOf(text, {.keep = {"x", "%4"}})[0][4] == "%2");
}

TEST_CASE("a loop's body does not free its next condition", "[deletion]") {
  const std::string text = sketchPir(R"(
      data -> 1:bool[] | name='c'
      while 1 1 -> 2:bool[]
      { -1:bool[]
      logical_not -1 -> 3:bool[]
      assign 3 -> 4:bool[]
      cf.yield 3 4
      })");
  CHECK(freeTableOf(text)[1] == std::vector<std::string>{"%-1", "", "%4"});
}

// As in the log of Paddle 3.3.1's executor.
TEST_CASE("shadow_output names a value and does not keep it", "[deletion]") {
  const std::string text = sketchPir(R"(
      data -> 1:float32[2] | name='x'
      sin 1 -> 2:float32[2]
      cos 2 -> 3:float32[2]
      builtin.shadow_output 2 | output_name='a'
      builtin.shadow_output 3 | output_name='b')");
  CHECK(freeTableOf(text) == FreeTable{{"", "%1", "%2 %3", "", ""}});
}

TEST_CASE("a PIR list keeps its members until the op that reads it", "[deletion]") {
  const std::string text = sketchPir(R"(
      data -> 1:float32[2] | name='x'
      meshgrid 1 -> 2:vec:float32[2]+float32[2]
      builtin.split 2 -> 9:float32[2] 10:float32[2]
      builtin.combine 9 -> 11:vec:float32[2]
      add_n 11 -> 12:float32[2])");
  CHECK(freeTableOf(text) == FreeTable{{"", "%1 %10", "", "", "%12 %9"}});
}

}  // namespace
}  // namespace proglint::testing
