#include <nlohmann/json.hpp>

#include "analysis/memory/budget.h"
#include "support/contains.h"
#include "support/text.h"
#include "support/usage_error.h"
#include "tests/testing/catch.h"
#include "tests/testing/json_schema.h"
#include "tests/testing/paths.h"
#include "tests/testing/run_cli.h"
#include "tests/testing/sketch.h"

namespace proglint::testing {
namespace {

/// For each row of `x` with width 8: x and h take 32 and 64 bytes, then h and y 64 each.
std::string memoryModel() {
  return sketch(R"(
    var x float32[-1,8]
    var h,y float32[-1,16]
    var w float32[8,16] persistable
    feed x 0
    matmul_v2 X=x Y=w -> Out=h | trans_x=false trans_y=false
    relu X=h -> Out=y
    fetch y 0)");
}

std::string openWidthModel() {
  return sketch(R"(
    var a,b,sum float32[-1,-1]
    feed a 0
    feed b 1
    elementwise_add X=a Y=b -> Out=sum | axis=-1
    fetch sum 0)");
}

CliResult runMemory(const std::string& program, Lines flags = {}) {
  flags.insert(flags.begin(), {"memory", "-"});
  return runCli(flags, program);
}

nlohmann::json memoryOf(const std::string& program, Lines flags = {}) {
  flags.emplace_back("--format=json");
  const CliResult result = runMemory(program, flags);
  REQUIRE(schemaViolations(result.out, "docs/schemas/memory.schema.json").empty());
  return result.json()["files"][0];
}

void checkMemoryRefuses(const std::string& program, const Lines& flags, std::string_view cause) {
  const CliResult result = runMemory(program, flags);
  CAPTURE(flags, result.err);
  CHECK(result.exitCode == 2);
  CHECK(result.out.empty());
  CHECK(hasSubstring(result.err, cause));
}

TEST_CASE("memory counts an op's inputs and outputs together", "[memory]") {
  const auto file = memoryOf(memoryModel(), {"--batch", "10"});
  CHECK(file["parameter_bytes"] == 512);
  CHECK(file["total_bytes"] == 1600);
  CHECK(file["alive_bytes"] == nlohmann::json{320, 960, 1280, 640});
  CHECK(file["peak_bytes"] == 1280);
  CHECK(file["planned_bytes"] == 1280);
  CHECK(file["peak"]["op_type"] == "relu");
  CHECK(file["steps"][2] == nlohmann::json{{"block", 0}, {"op", 2}});
  CHECK(file["tensors"][1]["shape"] == nlohmann::json{10, 16});
  CHECK(file["unknown"].empty());
  CHECK(memoryOf(memoryModel())["peak_bytes"] == 128);
  CHECK(memoryOf(memoryModel(), {"--shape", "x=3,8", "--batch", "10"})["peak_bytes"] == 384);
  CHECK(memoryOf(memoryModel(), {"--align", "256"})["planned_bytes"] == 512);
}

TEST_CASE("memory tells gradients and optimizer state apart", "[memory]") {
  const auto file = memoryOf(sketch(R"(
    var x,y,y@GRAD,w@GRAD float32[100]
    var w,v float32[100] persistable
    var rate float32[1] persistable
    elementwise_mul X=x Y=w -> Out=y
    elementwise_mul_grad X=x Y=w Out@GRAD=y -> Y@GRAD=w@GRAD
    momentum Param=w Grad=w@GRAD Velocity=v LearningRate=rate -> ParamOut=w VelocityOut=v)"));
  CHECK(file["parameter_bytes"] == 804);
  CHECK(file["optimizer_state_bytes"] == 404);
  CHECK(file["gradient_bytes"] == 400);
  CHECK(file["peak_bytes"] == 1200);
}

TEST_CASE("memory lists what it cannot size, with the flag that binds it", "[memory]") {
  const auto file = memoryOf(openWidthModel(), {"--shape", "a=1,5"});
  CHECK(file["unknown"][0] == "b");
  CHECK(file["unknown_causes"][0]["flag"] == "--shape b=1,N");
  const CliResult text = runMemory(openWidthModel());
  CHECK(text.exitCode == 0);
  CHECK(hasSubstring(text.out, "needs at least"));
  CHECK(hasSubstring(text.out, "Give the size with `--shape a=1,N`."));
  CHECK(hasSubstring(runMemory(openWidthModel(), {"--format=csv"}).err, "leaves out 3 tensors"));

  const CliResult conflict = runMemory(openWidthModel(), {"--shape=a=1,5", "--shape=b=1,6"});
  CHECK(conflict.exitCode == 1);
  CHECK(hasSubstring(conflict.out, "error[shape-conflict]"));
  const Lines judged{"--shape=a=1,5", "--shape=b=1,6", "--budget=1GiB"};
  CHECK(hasSubstring(runMemory(openWidthModel(), judged).out, "correct the shape conflict first"));
}

TEST_CASE("A budget for tensors fails above the need and on an unknown one", "[memory]") {
  const auto forTensors = [](Lines flags) {
    flags.emplace_back("--budget-for=tensors");
    return flags;
  };
  CHECK(runMemory(memoryModel(), forTensors({"--budget", "640"})).exitCode == 0);
  CHECK(runMemory(memoryModel(), forTensors({"--budget", "639"})).exitCode == 1);
  CHECK(runMemory(openWidthModel(), forTensors({"--budget", "1GiB"})).exitCode == 1);
  CHECK(runMemory(memoryModel(), forTensors({"--budget", "639", "--format=html"})).exitCode == 1);
  CHECK(hasSubstring(runMemory(memoryModel(), forTensors({"--budget", "1KiB"})).out,
                     "batch that fits is 4"));

  const auto largest = [&](const Lines& flags) {
    return memoryOf(memoryModel(), forTensors(flags))["budget"]["largest_batch"];
  };
  CHECK(largest({"--budget=639"}) == 0);
  CHECK(largest({"--budget=1MiB"}) == 8188);
  CHECK(largest({"--budget=1MiB", "--shape=x=100000,8"}) == 8188);
}

TEST_CASE("A budget is for the resident figure wherever there is one", "[memory]") {
  const auto budgetOf = [](const std::string& program, const Lines& flags) {
    return memoryOf(program, flags)["budget"];
  };
  // Paddle alone takes more than this, and the tensors take 640 bytes.
  const auto missed = budgetOf(memoryModel(), {"--budget=1MiB"});
  CHECK(missed["for"] == "resident");
  CHECK(missed["outcome"] == "missed");
  CHECK(missed["judged_bytes"] == memoryOf(memoryModel())["resident_bytes"]);
  CHECK(runCli({"check", "-", "--budget=1MiB"}, memoryModel()).exitCode == 1);

  const auto met = budgetOf(memoryModel(), {"--budget=100MiB"});
  CHECK(met["outcome"] == "met");
  const auto atBatch = [&](int batch) {
    return budgetOf(memoryModel(), {"--budget=100MiB", "--batch", std::to_string(batch)})["fits"];
  };
  CHECK(atBatch(met["largest_batch"]) == true);
  CHECK(atBatch(met["largest_batch"].get<int>() + 1) == false);

  const std::string noExport = sketch("var x,y float32[4]\nrelu X=x -> Out=y");
  CHECK(memoryOf(noExport)["resident_bytes"].is_null());
  CHECK(budgetOf(noExport, {"--budget=32"})["for"] == "tensors");
  CHECK(hasSubstring(runMemory(noExport, {"--budget=32"}).out, "The parameters and the peak fit."));
  CHECK(budgetOf(noExport, {"--budget=1GiB", "--budget-for=resident"})["outcome"] == "unknown");
  CHECK(budgetOf(openWidthModel(), {"--budget=1GiB"})["outcome"] == "unknown");
}

TEST_CASE("memory warns of a batch that changes nothing", "[memory]") {
  const std::string fixed = sketch("var x float32[1,8]\nfeed x 0\nfetch x 0");
  CHECK(memoryOf(fixed, {"--batch=8"})["diagnostics"][0]["rule"] == "unused-batch");
  CHECK(memoryOf(fixed)["diagnostics"].empty());
  CHECK(memoryOf(memoryModel(), {"--batch=8"})["diagnostics"].empty());
}

TEST_CASE("memory takes its settings from the config, unless flags are given", "[memory]") {
  TempFolder folder;
  const std::string model = folder.write("model.pbtxt", memoryModel());
  const std::string config = folder.write(
      "proglint.toml", "budget = \"1KiB\"\nbudget-for = 'tensors'\nshapes = { x = [5, 8] }\n");
  CHECK(runCli({"memory", model, "--config", config}).exitCode == 1);
  CHECK(runCli({"memory", model, "--config", config, "--shape=x=4,8"}).exitCode == 0);
  CHECK(runCli({"memory", model, "--config", config, "--budget=2KiB"}).exitCode == 0);
  CHECK(runCli({"memory", model, "--config", config, "--budget=2KiB", "--budget-for=resident"})
            .exitCode == 1);
  folder.write("proglint.toml", "budget-for = 'gpu'");
  CHECK(hasSubstring(runCli({"memory", model, "--config", config}).err, "`resident` or `tensors`"));
}

TEST_CASE("Budgets are read in binary and decimal units", "[memory]") {
  CHECK(parseBudget("512MiB") == 536'870'912);
  CHECK(parseBudget("1.5 GiB") == 1'610'612'736);
  CHECK(parseBudget("0.001mb") == 1000);
  CHECK(parseBudget("77") == 77);
  for (const char* text : {"MiB", "-1", "1.2.3kB", "5 apples", "9999999999TiB", "1e9"})
    CHECK_THROWS_AS(parseBudget(text), UsageError);
}

TEST_CASE("memory refuses shapes that do not suit, and lists the inputs", "[memory]") {
  const std::string model = memoryModel();
  for (const char* shape : {"image=1,8", "x=1,8,1", "x=1,9", "h=1,16"})
    checkMemoryRefuses(model, {"--shape", shape}, "inputs: `x` float32[-1, 8]");
  checkMemoryRefuses(model, {"--shape=x=1,8", "--shape=x=2,8"}, "two different shapes");
  checkMemoryRefuses(model, {"--batch", "0"}, "at least 1");
  checkMemoryRefuses(model, {"--align", "48"}, "power of two");
  for (const char* rows : {"99999999999999999999", "9223372036854775807", "50000000000000000"})
    checkMemoryRefuses(model, {std::string("--shape=x=") + rows + ",8"}, "overflow");
}

TEST_CASE("memory writes minimalloc's tables, with half-open lifetimes", "[memory]") {
  const std::string model = sketch(R"(
    var =a#b float32[2]
    var y float32[2]
    relu X==a#b -> Out=y
    fetch y 0)");
  CHECK(runMemory(model, {"--format=csv-problem"}).out ==
        "id,lower,upper,size\n_=a_b,0,1,8\ny,0,2,8\n");
  CHECK(runMemory(model, {"--format=csv"}).out ==
        "id,lower,upper,size,offset\n_=a_b,0,1,8,8\ny,0,2,8,0\n");
}

TEST_CASE("memory's chart marks the peak", "[memory]") {
  CHECK(hasSubstring(runMemory(memoryModel()).out, R"(
       128 B |        ####
             |    ....####
             |    ########
             |    ############
             |....############
             |################
           0 +--------^-------
        step  0              3
)"));
}

TEST_CASE("memory takes every case, valid or not", "[memory][shared]") {
  if (!sharedIsPresent()) return;
  const CliResult result = runCli({"memory", sharedPath("cases"), "--color=never"});
  CHECK(result.err.empty());
  CHECK(hasSubstring(result.out, "planned arena"));
}

}  // namespace
}  // namespace proglint::testing
