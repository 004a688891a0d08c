#include "analysis/parallel/dependency_graph.h"

#include <algorithm>
#include <random>

#include "analysis/parallel/schedule.h"
#include "load/load.h"
#include "testing/catch.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

using parallel::DependencyGraph;
using parallel::Edge;
using parallel::EdgeKind;

Lines hazardsOf(const std::string& text) {
  const Program program = loadProgram(text);
  Facts facts(program);
  Lines found;
  for (const Edge& edge : facts.get<DependencyGraph>().edges()) {
    if (edge.kind == EdgeKind::Data) continue;
    found.push_back(
        std::to_string(program[edge.from].index) + ">" + std::to_string(program[edge.to].index) +
        " " + std::string(edgeKindName(edge.kind)) + " " + std::string(nameOnEdge(program, edge)));
  }
  return found;
}

TEST_CASE("a write waits for the write before it and for readers that do not feed it",
          "[parallel]") {
  CHECK(hazardsOf(sketch(R"(
    var a,b,c,x float32[4]
    relu X=x -> Out=a
    sum X=a,a -> Out=b
    relu X=a -> Out=c
    sum X=a,c -> Out=a)")) == Lines{"0>3 write-after-write a", "1>3 write-after-read a"});
}

TEST_CASE("an in-place PIR op waits for regions that read its operand", "[parallel]") {
  CHECK(hazardsOf(sketchPir(R"(
    p -> 1:float32[4] | w
    data -> 2:bool[1] | name='c'
    if 2 -> 3:float32[4]
    {
    cf.yield 1
    }
    relu_ 1 -> 4:float32[4]
    relu_ 4 -> 5:float32[4])")) == Lines{"2>3 write-after-read w", "3>4 write-after-write w"});
}

std::string randomStraightLine(std::mt19937& random) {
  const auto names = [&](std::uint32_t most) {
    std::string list = "v" + std::to_string(random() % 6);
    for (auto more = random() % most; more > 0; --more) list += ",v" + std::to_string(random() % 6);
    return list;
  };
  std::string notation = "var v0,v1,v2,v3,v4,v5 float32[4]\n";
  for (int op = 0; op < 6; ++op) {
    notation += "mix X=" + names(2);
    notation += " -> Out=" + names(2) + "\n";
  }
  return sketch(notation);
}

/// For each op the writers of what it reads, and last the writers of what remains.
std::vector<std::vector<OpId>> writersSeen(const Program& program, const std::vector<OpId>& order) {
  std::vector<std::vector<OpId>> seen(order.size());
  std::vector<OpId> writers(program.variables.size());
  for (const OpId op : order) {
    for (const VarId var : program[op].reads) seen[op.index()].push_back(writers[var.index()]);
    for (const VarId var : program[op].writes) writers[var.index()] = op;
  }
  seen.push_back(writers);
  return seen;
}

bool edgesAllow(std::span<const Edge> edges, const std::vector<OpId>& order) {
  return std::ranges::all_of(edges, [&](const Edge& edge) {
    return std::ranges::find(order, edge.from) < std::ranges::find(order, edge.to);
  });
}

TEST_CASE("every order that the edges allow gives each read the same version", "[parallel]") {
  std::mt19937 random(6);
  std::size_t reorderings = 0;
  for (int round = 0; round < 150; ++round) {
    const std::string text = randomStraightLine(random);
    const Program program = loadProgram(text);
    Facts facts(program);
    const auto edges = facts.get<DependencyGraph>().edges();
    std::vector<OpId> order;
    order.reserve(program.ops.size());
    for (const Op& op : program.ops) order.push_back(op.id);
    INFO(text);
    REQUIRE(edgesAllow(edges, order));
    const auto expected = writersSeen(program, order);
    while (std::next_permutation(order.begin(), order.end())) {
      if (!edgesAllow(edges, order)) continue;
      ++reorderings;
      REQUIRE(writersSeen(program, order) == expected);
    }
  }
  CHECK(reorderings > 300);
}

TEST_CASE("the schedule starts each op as early as data and hazards allow", "[parallel]") {
  const Program program = loadProgram(sketch(R"(
    var x,a,b,c,d float32[4]
    relu X=x -> Out=a
    relu X=a -> Out=b
    relu X=a -> Out=c
    relu X=x -> Out=a
    relu X=a -> Out=d)"));
  Facts facts(program);
  const auto& schedule = facts.get<parallel::EarliestSchedule>();
  CHECK(schedule.criticalPath == std::vector{OpId(0), OpId(1), OpId(3), OpId(4)});
  CHECK(schedule.widestLevel == 1);
  CHECK(schedule.widestOps == std::vector{OpId(1), OpId(2)});
}

}  // namespace
}  // namespace proglint::testing
