#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "analysis/parallel/dependency_graph.h"
#include "load/load.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

/// `count` relus of the input in one list, which `count` ops sum up. Each sum is an output. The
/// relus are the values from 2 on, and `between` stands after the first sum.
std::string rereadList(int count, std::string_view between = "") {
  std::string text =
      "data -> 1:float32[4] | name='x' shape=dims:[4] dtype=dtype:float32 place=place\n";
  std::vector<int> members;
  for (int i = 0; i < count; ++i) {
    text += fmt::format("relu 1 -> {}:float32[4]\n", members.emplace_back(i + 2));
  }
  text += fmt::format("builtin.combine {} -> 1000:vec:{}\n", fmt::join(members, " "),
                      fmt::join(std::vector<std::string>(count, "float32[4]"), "+"));
  for (int i = 0; i < count; ++i) {
    text += fmt::format("add_n 1000 -> {}:float32[4]\n{}", 2000 + i, i == 0 ? between : "");
  }
  for (int i = 0; i < count; ++i) {
    text +=
        fmt::format("fetch {0} -> {1}:float32[4] | name='y{2}' col={2}\n", 2000 + i, 3000 + i, i);
  }
  return sketchPir(text);
}

nlohmann::json reportOf(const std::string& command, const std::string& program) {
  return runCli({command, "-", "--format", "json"}, program).json().at("files").at(0);
}

TEST_CASE("the members of a list live until its last reader, however many read it") {
  const int count = GENERATE(4, 40, 400);
  const std::string program = rereadList(count);
  const auto ops = reportOf("check", program).at("blocks").at(0).at("ops");
  const int lastSum = 2 * count + 1;
  CHECK(ops.at(lastSum - 1).at("frees").empty());
  CHECK(ops.at(lastSum).at("frees").size() >= static_cast<std::size_t>(count));
  // At the last sum, all members and all sums are alive.
  CHECK(reportOf("memory", program).at("peak_bytes") == 2 * count * 16);
}

TEST_CASE("a write to a member is ordered between the readers of its list") {
  const int count = GENERATE(4, 40);
  const Program program = loadProgram(rereadList(count, "relu_ 2 -> 999:float32[4]\n"));
  Facts facts(program);
  const auto edges = facts.get<parallel::DependencyGraph>().edges();
  const auto waits = [&](int to, int from) {
    return std::ranges::any_of(edges, [&](const parallel::Edge& edge) {
      return edge.from == OpId(from) && edge.to == OpId(to);
    });
  };
  const int firstSum = count + 2;
  CHECK(waits(firstSum + 1, firstSum));
  CHECK(waits(firstSum + 2, firstSum + 1));
}

TEST_CASE("equal ranks that reread a list agree") {
  TempFolder folder;
  const std::string program = rereadList(GENERATE(4, 40));
  const CliResult result = runCli(
      {"check", "--job", folder.write("rank0.json", program), folder.write("rank1.json", program)});
  CHECK_THAT(result.out, Catch::Contains("job of 2 ranks") && !Catch::Contains("mismatch]"));
}

TEST_CASE("a list is not converted where a ProgramDesc would be far larger for it") {
  const std::vector<std::string> convert{"fix", "-", "--to", "protobuf", "--dry-run"};
  CHECK(runCli(convert, rereadList(40)).exitCode == 0);
  const CliResult refused = runCli(convert, rereadList(400));
  CHECK(refused.exitCode != 0);
  CHECK_THAT(refused.out + refused.err, Catch::Contains("400 tensors"));
}

}  // namespace
}  // namespace proglint::testing
