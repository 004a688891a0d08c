#include <nlohmann/json.hpp>

#include "support/contains.h"
#include "tests/testing/catch.h"
#include "tests/testing/json_schema.h"
#include "tests/testing/run_cli.h"
#include "tests/testing/sketch.h"

namespace proglint::testing {
namespace {

nlohmann::json boundsOf(const std::string& program, Lines flags = {}) {
  flags.insert(flags.begin(), {"memory", "-", "--format=json"});
  const CliResult result = runCli(flags, program);
  REQUIRE(schemaViolations(result.out, "docs/schemas/memory.schema.json").empty());
  return result.json()["files"][0];
}

/// Null unless the tensor is listed as bounded.
nlohmann::json boundedTensor(const nlohmann::json& file, const std::string& name) {
  if (!contains(file["bounded"].get<Lines>(), name)) return nullptr;
  for (const auto& tensor : file["tensors"]) {
    if (tensor["name"] == name) return tensor;
  }
  return nullptr;
}

Lines shapeOfBounded(const nlohmann::json& file, const std::string& name) {
  const auto tensor = boundedTensor(file, name);
  return tensor.is_null() ? Lines() : Lines{tensor["shape"].dump()};
}

std::string detectorKeeping(int keepTopK, int nmsTopK) {
  return sketch(R"(
    var boxes float32[-1,40,4]
    var scores float32[-1,3,40]
    var found,scaled float32[-1,6]
    var index int32[-1,1]
    var counts int32[-1]
    feed boxes 0
    feed scores 1
    multiclass_nms3 BBoxes=boxes Scores=scores -> Out=found Index=index NmsRoisNum=counts | keep_top_k=)" +
                std::to_string(keepTopK) + " nms_top_k=" + std::to_string(nmsTopK) + R"(
    scale X=found -> Out=scaled
    fetch scaled 0)");
}

/// Adds the rows of `x` to `rows` in each iteration, and goes on while `condition` makes `more`.
std::string growingLoop(const std::string& condition, const std::string& after = "") {
  return sketch(R"(
    var x,rows float32[-1,4]
    var i,limit int64[1]
    var more,wanted bool[1]
    var all array:float32[-1,4]
    var joined float32[-1,4]
    var lengths int32[-1]
    var s scopes
    feed x 0
    feed wanted 1
    assign X=x -> Out=rows
    fill_constant -> Out=i | shape=[1L] dtype=3 value=0.0
    fill_constant -> Out=limit | shape=[1L] dtype=3 value=5.0
    less_than X=i Y=limit -> Out=more
    while X=x,rows,i,limit,wanted Condition=more -> Out=rows,i,more,all StepScopes=s | sub_block=#1
    )" + after + R"(
    fetch rows 0
    block 0
    var longer float32[-1,4]
    var counting bool[1]
    write_to_array X=rows I=i -> Out=all
    concat X=rows,x -> Out=longer | axis=0
    assign X=longer -> Out=rows
    increment X=i -> Out=i | step=1.0
    )" + condition);
}

TEST_CASE("NMS is bounded by what it keeps of each image", "[memory]") {
  const auto file = boundsOf(detectorKeeping(10, -1), {"--batch=2"});
  CHECK(file["bounded"] == nlohmann::json{"found", "index", "scaled"});
  CHECK(file["unknown"].empty());
  CHECK(shapeOfBounded(file, "scaled") == Lines{"[20,6]"});
  // The two inputs, the boxes that are found, their indices and the counts.
  CHECK(file["upper_bound_bytes"] == 1280 + 960 + 480 + 80 + 8);
  CHECK(shapeOfBounded(boundsOf(detectorKeeping(-1, 7)), "found") == Lines{"[21,6]"});
  CHECK(shapeOfBounded(boundsOf(detectorKeeping(500, -1)), "found") == Lines{"[120,6]"});

  const Lines gate{"check",           "-",       "--batch=2", "--budget-for=tensors",
                   "--select=memory", "--budget"};
  for (const auto& [budget, status] : {std::pair("2808", 0), std::pair("2807", 1)}) {
    Lines flags = gate;
    flags.emplace_back(budget);
    CHECK(runCli(flags, detectorKeeping(10, -1)).exitCode == status);
  }
}

TEST_CASE("A loop with a constant count is followed to its end", "[memory]") {
  const std::string join = "tensor_array_to_tensor X=all -> Out=joined OutIndex=lengths | axis=0";
  for (const char* condition :
       {"less_than X=i Y=limit -> Out=more",
        "less_than X=i Y=limit -> Out=counting\nlogical_and X=counting Y=wanted -> Out=more"}) {
    const auto file = boundsOf(growingLoop(condition, join), {"--batch=3"});
    INFO(condition);
    CHECK(shapeOfBounded(file, "rows") == Lines{"[18,4]"});
    // Five elements, each counted as the largest.
    CHECK(shapeOfBounded(file, "all") == Lines{"[5,15,4]"});
    CHECK(shapeOfBounded(file, "joined") == Lines{"[75,4]"});
  }
  // A flag does not cut short what is certain to go on.
  const std::string counted = growingLoop("less_than X=i Y=limit -> Out=more");
  CHECK(shapeOfBounded(boundsOf(counted, {"--max-iterations=2"}), "rows") == Lines{"[6,4]"});
}

TEST_CASE("A loop that only the data ends needs --max-iterations", "[memory]") {
  const std::string program = growingLoop("assign X=wanted -> Out=more");
  const auto open = boundsOf(program, {"--budget=1GiB"});
  CHECK(open["upper_bound_bytes"].is_null());
  CHECK(open["resident_bytes"].is_null());
  CHECK(open["unknown_causes"][0]["flag"] == "--max-iterations N");
  CHECK(hasSubstring(open["diagnostics"][0]["help"].get<std::string>(), "--max-iterations N"));

  const auto given = boundsOf(program, {"--budget=1GiB", "--max-iterations=9"});
  CHECK(shapeOfBounded(given, "rows") == Lines{"[10,4]"});
  CHECK(given["budget"]["fits"] == true);
  CHECK(runCli({"memory", "-", "--max-iterations=0"}, program).exitCode == 2);
}

TEST_CASE("What a loop keeps for its gradient counts once for each iteration", "[memory]") {
  const std::string program = sketch(R"(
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
    relu_grad Out=a Out@GRAD=y@GRAD -> X@GRAD=x@GRAD)");
  CHECK(boundsOf(program)["unknown"] == nlohmann::json{"a"});
  const auto kept = boundedTensor(boundsOf(program, {"--max-iterations=6"}), "a");
  CHECK(kept["copies"] == 6);
  CHECK(kept["bytes"] == 96);
}

TEST_CASE("A branch that tests a size tightens its bound", "[memory]") {
  const auto file = boundsOf(sketchPir(R"(
    data -> 1:float32[500] | name='x'
    nonzero 1 -> 2:int64[-1,1]
    numel 2 -> 3:int64[]
    full -> 4:int64[] | shape=dims:[] value=50.0 dtype=dtype:int64 place=place
    greater_than 3 4 -> 5:bool[]
    if 5 -> 6:int64[-1,1]
    {
    full -> 7:int64[20,1] | shape=dims:[20,1] value=0.0 dtype=dtype:int64 place=place
    cf.yield 7
    }
    {
    cf.yield 2
    }
    abs 6 -> 8:int64[-1,1]
    abs 2 -> 9:int64[-1,1])"));
  CHECK(shapeOfBounded(file, "%8") == Lines{"[50,1]"});
  CHECK(shapeOfBounded(file, "%9") == Lines{"[500,1]"});
}

TEST_CASE("A slice is bounded by its operand, and a fed size by --max-dim", "[memory]") {
  const std::string program = sketch(R"(
    var x float32[30,4]
    var n int32[1]
    var part,filled float32[-1,4]
    feed x 0
    feed n 1
    slice Input=x EndsTensor=n -> Out=part | axes=[0] starts=[0]
    fill_constant ShapeTensor=n -> Out=filled | dtype=5 value=0.0
    fetch part 0)");
  const auto file = boundsOf(program);
  CHECK(shapeOfBounded(file, "part") == Lines{"[30,4]"});
  CHECK(file["unknown"] == nlohmann::json{"filled"});
  CHECK(file["unknown_causes"][0]["flag"] == "--max-dim N");
  CHECK(file["upper_bound_bytes"].is_null());
  const auto given = boundsOf(program, {"--max-dim=7"});
  CHECK(shapeOfBounded(given, "filled") == Lines{"[7]"});
  CHECK(shapeOfBounded(given, "part") == Lines{"[30,4]"});
}

TEST_CASE("A recurrent layer's reserve space never counts as zero in training", "[memory]") {
  const auto cudnn = boundsOf(sketch(R"(
    var x,y float32[5,2,8]
    var h,c,lastH,lastC float32[1,2,8]
    var reserve,state uint8[]
    cudnn_lstm Input=x InitH=h InitC=c -> Out=y LastH=lastH LastC=lastC Reserve=reserve StateOut=state | hidden_size=8 is_test=false)"));
  CHECK(cudnn["unknown"] == nlohmann::json{"reserve", "state"});
}

TEST_CASE("einsum and its gradient have sizes", "[memory]") {
  const auto file = boundsOf(sketch(R"(
    var x,keptX,shapeX,x@GRAD float32[-1,5,4]
    var w,keptW,shapeW,w@GRAD float32[4,3]
    var y float32[-1,5,3]
    einsum Operands=x,w -> Out=y InnerCache=keptX,keptW XShape=shapeX,shapeW | equation='bij,jk->bik'
    einsum_grad Operands=shapeX,shapeW InnerCache=keptX,keptW Out@GRAD=y -> Operands@GRAD=x@GRAD,w@GRAD | equation='bij,jk->bik')"),
                             {"--batch=2"});
  CHECK(file["unknown"].empty());
  // Each operand with its copy and its gradient, and the result.
  CHECK(file["total_bytes"] == 3 * 160 + 3 * 48 + 120);
}

TEST_CASE("A sparse tensor never counts as zero", "[memory]") {
  auto document = nlohmann::json::parse(sketchPir(R"(
    data -> 1:float32[4,4] | name='x'
    to_sparse_coo_sp 1 -> 2:float32[4,4] | sparse_dim=2L)"));
  auto& type = document["program"]["regions"][0]["blocks"][0]["ops"][1]["O"][0]["TT"];
  const auto dense = type;
  type = {{"#", "1.t_sparse_coo_tensor"},
          {"D", {dense["D"][0], {4, 4}, {4, 4}, "NCHW", dense, dense}}};
  CHECK(boundsOf(document.dump())["unknown"] == nlohmann::json{"%2"});
}

}  // namespace
}  // namespace proglint::testing
