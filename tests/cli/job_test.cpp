#include <algorithm>
#include <iterator>

#include "support/contains.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/job_folder.h"
#include "testing/json_schema.h"

namespace proglint::testing {
namespace {

using Json = nlohmann::json;

/// 24 bytes of input, summed over ring 0.
const std::string kSummingRank = R"(
    p -> 1:float32[3] | w
    data -> 2:float32[2,3] | name='x' shape=dims:[2,3] dtype=dtype:float32 place=place
    add 2 1 -> 3:float32[2,3]
    all_reduce_ 3 -> 4:float32[2,3] | ring_id=0 reduce_type=0 struct_name='/Head/'
    fetch 4 -> 5:float32[2,3] | name='y' col=0)";

TEST_CASE("the report has each group's collectives and each rank's memory", "[job]") {
  const JobFolder job(Lines(12, kSummingRank));
  const Json report = job.report();
  CHECK(schemaViolations(report.dump(), "docs/schemas/check.schema.json").empty());
  CHECK(report["files"][10]["rank"] == 10);
  REQUIRE(report["job"]["groups"].size() == 1);
  const Json& group = report["job"]["groups"][0];
  CHECK(group["ranks"].size() == 12);
  CHECK(group["bytes"] == 24);
  CHECK(group["collectives"][0]["layer"] == "/Head/");
  CHECK(report["job"]["ranks"][3]["memory"]["parameter_bytes"] == 12);
  CHECK(hasSubstring(job.run({"check", "--no-weights"}).out, "ring 0: ranks 0-11 (the whole job)"));

  const auto traffic = [&](Lines flags) {
    flags.insert(flags.begin(), {"parallel", "--format", "json", "--devices-per-node", "4"});
    const CliResult result = job.run(flags);
    CHECK(schemaViolations(result.out, "docs/schemas/parallel.schema.json").empty());
    return result.json()["job"]["groups"][0]["traffic"];
  };
  // Each of a ring's 12 links carries 2 * 11/12 of 24 bytes, and 3 of them leave a node.
  CHECK(traffic({}) == Json{{"within_nodes", 9 * 44}, {"between_nodes", 3 * 44}});
  // Each of 3 nodes has 3 links that carry it twice, and a ring of 3 joins the nodes.
  CHECK(traffic({"--hierarchical"}) == Json{{"within_nodes", 18 * 24}, {"between_nodes", 3 * 32}});
}

TEST_CASE("a finding shows both sides, with their files", "[job]") {
  std::string other = kSummingRank;
  other.replace(other.find("reduce_type=0"), 13, "reduce_type=1");
  const JobFolder job({kSummingRank, other, kSummingRank});
  const Json found = job.report()["files"][1]["diagnostics"].back();
  CHECK(found["layer"] == "/Head/");
  CHECK(found["data"]["ranks"] == Json{1});
  CHECK(found["data"]["other_ranks"] == Json{0, 2});
  CHECK(found["related"][1]["path"] == job.path("rank0.json"));
  CHECK(hasSubstring(found["related"][1]["message"].get<std::string>(), "/Head/"));
  CHECK(job.run({"check", "--no-weights"}).exitCode == 1);
  CHECK(job.run({"check", "--no-weights", "--ignore", "collective-mismatch"}).exitCode == 0);
}

TEST_CASE("the rank is the number that tells the paths apart", "[job]") {
  const auto run = [](const Lines& stems) {
    JobFolder job({});
    for (const std::string& stem : stems) job.add(stem, kSummingRank);
    return job.run({"check", "--no-weights", "--format", "concise"});
  };
  CHECK(run({"gpt2_rank_0_v3", "gpt2_rank_1_v3"}).exitCode == 0);
  CHECK(run({"worker00/resnet50", "worker01/resnet50"}).exitCode == 0);
  CHECK(hasSubstring(run({"rank0", "rank2"}).out, "no program for rank 1"));
  CHECK(hasSubstring(run({"rank0"}).out, "warning[missing-rank]"));
  for (const Lines& stems : {Lines{"first", "second"}, Lines{"a/rank0", "b/rank0"}}) {
    const CliResult result = run(stems);
    CHECK(result.exitCode == 2);
    CHECK(hasSubstring(result.err, "--job: "));
  }
}

TEST_CASE("a rank whose file is unreadable fails the job, and nothing is guessed", "[job]") {
  for (const std::string& content : {std::string(), sketchPir(kSummingRank).substr(0, 400)}) {
    JobFolder job({kSummingRank, kSummingRank});
    job.write("rank2.json", content);
    const CliResult result = job.run({"check", "--no-weights", "--format", "concise"});
    INFO(result.out);
    CHECK(result.exitCode == 1);
    CHECK(hasSubstring(result.out, "rank2.json"));
    CHECK(std::ranges::count(result.out, '\n') == 1);
  }
}

TEST_CASE("the rules of a job can be required, and [[groups]] is checked", "[job]") {
  JobFolder job({kSummingRank, kSummingRank});
  CHECK(job.run({"check", "--no-weights", "--require", "job"}).exitCode == 0);
  CHECK(runCli({"check", job.path(), "--no-weights", "--require", "job"}).exitCode == 1);
  for (const char* group : {"ring = 0", "ring = 0\nranks = [0, 0]", "ring = 0\nranks = [-1]"}) {
    job.write("proglint.toml", std::string("[[groups]]\n") + group);
    CHECK(job.run({"check"}).exitCode == 2);
  }
}

/// The sketch's tensors on a mesh of two ranks: float32[8, 4] becomes a half of that, and
/// float64[4] a float32[4] of which each rank has one term.
std::string distributedPir(const std::string& notation) {
  Json document = Json::parse(sketchPir(notation));
  const Json mesh = Json::parse(R"({"#":"4.a_process_mesh","D":[[2],[0,1],["x"]]})");
  const auto distribute = [&](Json& type) {
    if (type["#"] != "0.t_dtensor") return;
    Json local = type["D"][1];
    Json splitBy(local.size(), -1);
    if (!local.empty() && local[0] == 8) {
      local[0] = 4;
      splitBy[0] = 0;
    }
    const bool partial = type["D"][0]["#"] == "0.t_f64";
    if (partial) type["D"][0]["#"] = "0.t_f32";
    const Json placement{{"#", "4.a_tensor_dist"},
                         {"D", {mesh, splitBy, Json::parse(partial ? "[[0,0]]" : "[]")}}};
    type = {{"#", "4.t_dist_dtensor"}, {"D", {type, placement, local}}};
  };
  for (Json& op : document["program"]["regions"][0]["blocks"][0]["ops"]) {
    if (op["O"].is_object()) {
      distribute(op["O"]["TT"]);
      continue;
    }
    for (Json& result : op["O"]) distribute(result["TT"]);
  }
  return document.dump();
}

TEST_CASE("a distributed tensor has the size of the rank's share", "[job]") {
  const std::string program = distributedPir(R"(
      p -> 1:float32[8,4] | w
      full_int_array -> 2:int64[3] | value=[8L,2L,2L] dtype=dtype:int64 place=place
      reshape 1 2 -> 3:float32[8,2,2]
      fetch 3 -> 4:float32[8,2,2] | name='y' col=0)");
  CHECK(findingsIn(program, "shape-conflict").empty());
  CHECK(runCli({"memory", "-", "--budget", "63", "--budget-for=tensors"}, program).exitCode == 1);
  CHECK(runCli({"memory", "-", "--budget", "1KiB", "--budget-for=tensors"}, program).exitCode == 0);
}

TEST_CASE("a partial gradient must be reduced before its update", "[job]") {
  const auto updating = [](const char* gradient, int updatedFrom) {
    return findingsIn(distributedPir(fmt::format(R"(
        p -> 1:float32[4] | w
        data -> 2:float32[8,4] | name='x'
        data -> 3:float32[] | name='rate' persistable
        add_grad 2 1 2 -> 4:null 5:{}[4] | axis=-1
        all_reduce 5 -> 6:float32[4] | ring_id=12 reduce_type=0
        sgd_ 1 3 {} 0 -> 7:float32[4] 8:null | multi_precision=false)",
                                                 gradient, updatedFrom)),
                      "unsynchronized-gradient");
  };
  CHECK(updating("float64", 5).size() == 1);
  CHECK(updating("float64", 6).empty());
  CHECK(updating("float32", 5).empty());
}

TEST_CASE("the halves of to_static are no exports, and no faults", "[job]") {
  for (const std::string& half : {sketchPir(R"(
           data -> 1:float32[4] | name='_jst.0.x.0'
           tanh 1 -> 2:float32[4]
           builtin.shadow_output 2 | output_name='middle_0')"),
                                  sketchPir(R"(
           tanh_grad -1 -2 -> 1:float32[4]
           builtin.shadow_output 1 | output_name='input_grad_0')"),
                                  sketch(R"(
           var _jst.0.x.0,y float32[4]
           tanh X=_jst.0.x.0 -> Out=y)")}) {
    const Json file = runCli({"check", "-", "--format", "json"}, half).json()["files"][0];
    CHECK(file["kind"] == "partial");
    CHECK(findingsIn(half, "read-before-write").empty());
  }
}

TEST_CASE("every job gets the answer that gloo gave", "[shared][job]") {
  if (!sharedIsPresent()) return;
  for (const auto& row : sharedTable("jobs/CASES.tsv")) {
    const std::string folder = sharedPath("jobs/" + row[0]);
    Lines arguments{};
    for (const std::string_view word : split(row[1], ' ')) {
      const std::string argument =
          word == "model.json" ? folder + "/model.json" : std::string(word);
      arguments.push_back(word == "." ? folder : argument);
    }
    arguments.insert(arguments.end(), {"--format", "json"});
    const CliResult result = runCli(arguments);
    const Json report = result.json();
    const std::string& expected = row[2];
    std::vector<Json> serious;
    for (const Json& file : report["files"]) {
      std::ranges::copy_if(file["diagnostics"], std::back_inserter(serious),
                           [](const Json& found) { return found["severity"] != "note"; });
    }
    INFO(row[0] << ": " << Json(serious).dump(1));
    CHECK(result.exitCode == (expected == "error" ? 1 : 0));
    if (expected == "quiet") CHECK(serious.empty());
    if (!isOneOf(expected, {"error", "warning"})) continue;
    if (!row[0].starts_with("one-")) CHECK(serious.size() == 1);
    // The table names `linear_1.w_0` there, whose all-reduce is in the file.
    const std::string names =
        row[0] == "one-auto-gradient-not-reduced-pir" ? "linear_0.b_0" : row[3];
    CHECK(std::ranges::any_of(serious, [&](const Json& found) {
      return names == "-" || std::ranges::any_of(split(names, '|'), [&](std::string_view name) {
               return hasSubstring(found["message"].get<std::string>(), name);
             });
    }));
  }
}

}  // namespace
}  // namespace proglint::testing
