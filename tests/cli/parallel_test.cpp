#include <filesystem>
#include <nlohmann/json.hpp>

#include "support/contains.h"
#include "support/files.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/json_schema.h"
#include "testing/paths.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

/// Layers c, a and b, whose weights' gradients take 1 MiB each, and a sparse table.
std::string threeLayers(const std::string& biasType = "float32[2]",
                        const std::string& last = "sgd") {
  return sketch("var a.b,a.b@GRAD " + biasType + R"(
    var a.w,b.w,c.w,a.w@GRAD,b.w@GRAD,c.w@GRAD float32[512,512]
    var table,lr float32[1]
    var table@GRAD rows:float32[9,4]
    mul_grad Y=c.w -> Y@GRAD=c.w@GRAD | op_role=1 op_role_var=['c.w','c.w@GRAD']
    mul_grad Y=a.w -> Y@GRAD=a.w@GRAD | op_role=1 op_role_var=['a.w','a.w@GRAD']
    mul_grad Y=b.w -> Y@GRAD=b.w@GRAD | op_role=1 op_role_var=['b.w','b.w@GRAD']
    mul_grad Y=a.b -> Y@GRAD=a.b@GRAD | op_role=1 op_role_var=['a.b','a.b@GRAD']
    mul_grad Y=table -> Y@GRAD=table@GRAD | op_role=1 op_role_var=['table','table@GRAD']
    adagrad Param=table Grad=table@GRAD LearningRate=lr -> ParamOut=table
    sgd Param=a.w Grad=a.w@GRAD LearningRate=lr -> ParamOut=a.w
    sgd Param=b.w Grad=b.w@GRAD LearningRate=lr -> ParamOut=b.w
    sgd Param=a.b Grad=a.b@GRAD LearningRate=lr -> ParamOut=a.b
  )" + last + " Param=c.w Grad=c.w@GRAD LearningRate=lr -> ParamOut=c.w");
}

nlohmann::json replicated(const std::string& program, Lines flags = {}) {
  flags.insert(flags.begin(), {"parallel", "-", "--format", "json"});
  return runCli(flags, program).json()["files"][0];
}

std::vector<Lines> fusionGroupsIn(const nlohmann::json& file) {
  std::vector<Lines> groups;
  for (const auto& group : file["fusion"]["groups"])
    groups.push_back(group["parameters"].get<Lines>());
  return groups;
}

TEST_CASE("gradients group by layer, then by the two sizes", "[parallel]") {
  using Groups = std::vector<Lines>;
  const auto under = [](const Lines& flags) {
    return fusionGroupsIn(replicated(threeLayers(), flags));
  };
  CHECK(under({}) == Groups{{"c.w"}, Lines{"a.w", "a.b"}, {"b.w"}});
  CHECK(under({"--fuse-memory-size", "0"}) == Groups{{"a.b", "a.w", "b.w", "c.w"}});
  CHECK(under({"--fuse-memory-size", "1"}) == under({}));
  CHECK(under({"--fuse-memory-size", "1.5"}) == Groups{{"c.w", "a.w", "a.b"}, {"b.w"}});
  CHECK(under({"--fuse-memory-size", "9", "--fuse-group-size", "2"}) ==
        Groups{{"c.w", "a.w", "a.b"}, {"b.w"}});
  CHECK(under({"--fuse-memory-size", "9", "--fuse-group-size", "3"}).size() == 1);
}

TEST_CASE("one type makes one buffer, and two make one for each group", "[parallel]") {
  const auto file = replicated(threeLayers(), {"--devices", "4"});
  const auto& buffers = file["fusion"]["buffers"];
  REQUIRE(buffers.size() == 1);
  CHECK(buffers[0]["name"] == "@FUSEDVAR@@GRAD@c.w@GRAD");
  CHECK(buffers[0]["members"][3]["offset"] == 2 * 512 * 512 + 2);
  CHECK(buffers[0]["elements"] == 3 * 512 * 512 + 2);
  CHECK(file["fusion"]["pinned"] == Lines{"a.b@GRAD", "a.w@GRAD", "b.w@GRAD", "c.w@GRAD"});
  CHECK(file["gradients"]["sparse"][0]["parameter"] == "table");
  const auto& exchanged = file["all_reduces"];
  CHECK(exchanged["unfused"] == 4);
  CHECK(exchanged["fused"] == 3);
  CHECK(exchanged["in_program"] == 0);
  CHECK(exchanged["bytes"] == 3145736);
  CHECK(exchanged["ring_bytes"] == 4718604);
  CHECK(replicated(threeLayers("float64[2]"))["fusion"]["buffers"].size() == 4);
}

TEST_CASE("a member with no fixed size is named, and no total is made up", "[parallel]") {
  CHECK(replicated(threeLayers("float32[0]"))["fusion"]["unsized"][0]["parameter"] == "a.b");
  for (const char* type : {"float32[-1]", "float32[9223372036854775807]"}) {
    const auto file = replicated(threeLayers(type));
    CHECK(file["fusion"]["buffers"][0]["elements"].is_null());
    CHECK(file["all_reduces"]["bytes"].is_null());
  }
}

TEST_CASE("optimizer ops fuse if the dense ones are of one type", "[parallel]") {
  CHECK(replicated(threeLayers())["fusion"]["optimizer"] == "sgd");
  CHECK(replicated(threeLayers("float64[2]"))["fusion"]["optimizer"].is_null());
  const auto mixed = replicated(threeLayers("float32[2]", "adam"))["fusion"];
  CHECK(mixed["optimizer"].is_null());
  CHECK(mixed["optimizer_reason"] == "the dense parameters use both sgd and adam");
}

TEST_CASE("replicas come apart unless an op in any block or a gradient ties them", "[parallel]") {
  const std::string reading = "var x float32[4]\nread -> Out=x | drop_last=false\n";
  CHECK(replicated(sketch(reading))["separable"] == true);
  CHECK(replicated(sketch(reading))["last_batch"] == "keep");
  CHECK(replicated(sketch(reading + "read -> Out=x"))["last_batch"] == "drop");
  CHECK(replicated(sketch(reading), {"--devices", "1"})["reasons"][0]["kind"] == "one-device");
  const auto nested =
      replicated(sketch(reading + "while -> | sub_block=#1\nblock 0\nsync_batch_norm X=x ->"));
  CHECK(nested["separable"] == false);
  CHECK(nested["reasons"][0]["block"] == 1);
  CHECK(replicated(threeLayers())["reasons"][0]["kind"] == "gradients");
}

TEST_CASE("the text says what does not apply", "[parallel]") {
  const auto text = [](const std::string& ops) {
    return runCli({"parallel", "-"}, sketch("var x,y float32[4]\nrelu X=x -> Out=y\n" + ops)).out;
  };
  CHECK(hasSubstring(text("fetch y 0"), "inference program\n"));
  CHECK(hasSubstring(text("relu_grad Out=y -> X@GRAD=x"), "op_role, which"));
  CHECK_FALSE(hasSubstring(text("fetch y 0"), "fusion groups"));
  const std::string full = runCli({"parallel", "-"}, threeLayers()).out;
  CHECK(hasSubstring(full, "4 per step, 3 with fusion"));
  for (const std::string_view line : split(full, '\n')) CHECK(line.size() <= kTerminalWidth);
}

TEST_CASE("names stay text in a drawing, and findings stay out of it", "[parallel]") {
  std::string program = sketch("var ODD float32[4]\nrelu X=ODD -> Out=ODD\nrelu X=ODD -> Out=ODD");
  for (auto at = program.find("ODD"); at != std::string::npos; at = program.find("ODD")) {
    program.replace(at, 3, R"(\"]\\N&lt;)");
  }
  CHECK(hasSubstring(runCli({"parallel", "-", "--format", "dot"}, program).out,
                     R"(op0 -> op1 [label="\"]\\N&amp;lt; v2", style=dotted)"));
  const auto faulty =
      runCli({"parallel", sourcePath("testdata/unsafe-fusion/error-mixed-types.pbtxt"), "--format",
              "dot"});
  CHECK(faulty.exitCode == 1);
  CHECK(faulty.out.ends_with("}\n"));
  CHECK(hasSubstring(faulty.err, "unsafe-fusion"));
}

TEST_CASE("all-reduces take turns on the communicators, and nodes split their traffic",
          "[parallel]") {
  constexpr int kLayer = 1 << 20;
  constexpr int kAll = 3 * kLayer + 8;
  Lines flags{"--devices", "8", "--devices-per-node", "4", "--communicators", "2"};
  const auto flat = replicated(threeLayers(), flags)["all_reduces"];
  CHECK(flat["communicators"][0]["unfused_bytes"] == 2 * kLayer);
  CHECK(flat["communicators"][1]["fused_bytes"] == kLayer + 8);
  CHECK(flat["traffic"]["between_nodes"] == 2 * kAll * 14 / 8);
  flags.emplace_back("--hierarchical");
  CHECK(replicated(threeLayers(), flags)["all_reduces"]["traffic"] ==
        nlohmann::json{{"within_nodes", 12 * kAll}, {"between_nodes", 2 * kAll}});
  CHECK(runCli({"parallel", "-", "--hierarchical"}, threeLayers()).exitCode == 2);
}

TEST_CASE("a program with collectives has only the all-reduces that it holds", "[parallel]") {
  const auto with = [](const std::string& op) {
    return replicated(sketch(R"(
        var c.w,lr float32[512,512] parameter
        var c.w@GRAD float32[512,512]
        mul_grad Y=c.w -> Y@GRAD=c.w@GRAD | op_role=1 op_role_var=['c.w','c.w@GRAD']
        )" + op))["all_reduces"];
  };
  CHECK(with("send_v2 X=lr | ring_id=20 peer=1")["bytes"] == 0);
  const auto own = with("c_allreduce_sum X=c.w@GRAD -> Out=c.w@GRAD | ring_id=0");
  CHECK(own["unfused"] == 1);
  CHECK(own["bytes"] == 1 << 20);
  CHECK(own["added"] == false);
}

TEST_CASE("parallel refuses sizes that mean nothing", "[parallel]") {
  CHECK(runCli({"parallel", "-", "--devices", "0"}, threeLayers()).exitCode == 2);
  CHECK(runCli({"parallel", "-", "--fuse-memory-size", "nan"}, threeLayers()).exitCode == 2);
  CHECK(replicated(threeLayers(), {"--devices", "9223372036854775807"})["all_reduces"]["fused"] ==
        3);
}

TEST_CASE("parallel's JSON follows its schema", "[parallel]") {
  const auto result =
      runCli({"parallel", "-", "--format", "json", "--devices", "1",
              sourcePath("testdata/early-allreduce/error-buffer-before-its-members.pbtxt")},
             threeLayers("float32[-1]"));
  CHECK(schemaViolations(result.out, "docs/schemas/parallel.schema.json").empty());
}

TEST_CASE("the fusion groups are those that Paddle made", "[shared][parallel]") {
  if (!sharedIsPresent()) return;
  std::size_t compared = 0;
  for (const auto& [folder, table] :
       {std::pair("cases/", "CASES.tsv"), {"corpus/", "MANIFEST.tsv"}}) {
    for (const auto& row : sharedTable(std::string(folder) + table)) {
      const auto golden = toPath(sharedPath("golden/" + row[0] + ".json"));
      const std::string answers = std::filesystem::exists(golden) ? readFile(golden) : "";
      if (!hasSubstring(answers, "fusion_groups")) continue;
      const auto ours =
          runCli({"parallel", sharedPath(folder + row[0] + "/" + row[1]), "--format", "json"});
      INFO(row[0]);
      CHECK(nlohmann::json::parse(answers)["fusion_groups"] ==
            fusionGroupsIn(ours.json()["files"][0]));
      ++compared;
    }
  }
  CHECK(compared == 28);
}

}  // namespace
}  // namespace proglint::testing
