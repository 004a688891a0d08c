#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "support/contains.h"
#include "support/files.h"
#include "support/text.h"
#include "tests/testing/catch.h"
#include "tests/testing/json_schema.h"
#include "tests/testing/paths.h"
#include "tests/testing/run_cli.h"
#include "tests/testing/sketch.h"

namespace proglint::testing {
namespace {

using nlohmann::json;

json advisedOn(const std::string& program, std::int64_t budget, Lines flags = {}) {
  flags.insert(flags.begin(), {"memory", "-", "--format=json", "--budget-for=tensors",
                               fmt::format("--budget={}", budget)});
  const CliResult result = runCli(flags, program);
  REQUIRE(schemaViolations(result.out, "docs/schemas/memory.schema.json").empty());
  return result.json()["files"][0];
}

/// Null if the report has none.
json adviceOfKind(const json& file, std::string_view kind) {
  for (const json& item : file["advice"]) {
    if (item["kind"] == kind) return item;
  }
  return nullptr;
}

/// Three tensors of the input's size are alive at the sum. The image is halved twice and enlarged
/// again, so its sides must be multiples of 4.
std::string imageModel() {
  return sketch(R"(
    var x,up,y float32[-1,1,-1,-1]
    var small float32[-1,1,-1,-1]
    feed x 0
    pool2d X=x -> Out=small | pooling_type='max' ksize=[4,4] strides=[4,4] paddings=[0,0]
    nearest_interp_v2 X=small -> Out=up | scale=[4.0,4.0] out_h=-1 out_w=-1 interp_method='nearest'
    elementwise_add X=x Y=up -> Out=y | axis=-1
    fetch y 0)");
}

/// Layers of a product and a tanh, whose result the backward pass needs. A tensor takes 256 bytes
/// for each row; a weight takes 16 KiB, and has two moments.
std::string trainedChain(int layers, std::string_view activation = "tanh X={0} -> Out={1}") {
  std::string text = "var h0 float32[-1,64]\nvar rate,b1,b2 float32[1] persistable\n";
  std::string backward;
  std::string updates;
  for (int i = 1; i <= layers; ++i) {
    const std::string forward =
        fmt::format(fmt::runtime(activation), fmt::format("p{}", i), fmt::format("h{}", i));
    text += fmt::format(R"(
      var p{0},h{0},p{0}@GRAD,h{0}@GRAD float32[-1,64]
      var fc{0}.w,m{0},v{0} float32[64,64] persistable
      var w{0}@GRAD float32[64,64]
      matmul_v2 X=h{1} Y=fc{0}.w -> Out=p{0} | trans_x=false trans_y=false
      {2})",
                        i, i - 1, forward);
    backward.insert(0, fmt::format(R"(
      tanh_grad Out=h{0} Out@GRAD=h{0}@GRAD -> X@GRAD=p{0}@GRAD
      matmul_v2_grad X=h{1} Y=fc{0}.w Out@GRAD=p{0}@GRAD -> {2} Y@GRAD=w{0}@GRAD | trans_x=false trans_y=false)",
                                   i, i - 1, i > 1 ? fmt::format("X@GRAD=h{}@GRAD", i - 1) : ""));
    updates += fmt::format(
        "\nadam Param=fc{0}.w Grad=w{0}@GRAD Moment1=m{0} Moment2=v{0} LearningRate=rate "
        "Beta1Pow=b1 Beta2Pow=b2 -> ParamOut=fc{0}.w Moment1Out=m{0} Moment2Out=v{0}",
        i);
  }
  text += fmt::format("\nscale X=h{0} -> Out=h{0}@GRAD | scale=2.0", layers);
  return sketch(text + backward + updates);
}

TEST_CASE("there is advice only for a budget that is exceeded", "[advice]") {
  CHECK(advisedOn(imageModel(), 3072, {"--shape=1,1,16,16"})["advice"].empty());
  CHECK(advisedOn(imageModel(), 3072)["advice"].empty());
  const CliResult result = runCli({"memory", "-", "--budget=1", "--shape=1,1,4,4"}, imageModel());
  CHECK(hasSubstring(result.out, "found no batch, input size or other change"));
}

TEST_CASE("advice names the largest batch and the largest size that the ops take", "[advice]") {
  // 12 bytes for each pixel.
  const json file = advisedOn(imageModel(), 12 * 30'000, {"--shape=x=4,1,96,128"});
  const json batch = adviceOfKind(file, "batch");
  CHECK(batch["batch"] == 2);
  CHECK(batch["saved_bytes"] == 12 * 2 * 96 * 128);
  CHECK(batch["fits"] == true);
  // 76 by 100 is too large, and 75 by 100 cannot be added to its enlarged copy.
  const json shape = adviceOfKind(file, "shape");
  CHECK(shape["inputs"] == json::parse(R"([{"name": "x", "shape": [4, 1, 72, 100]}])"));
  CHECK(shape["bytes"] == 12 * 4 * 72 * 100);
  CHECK(shape["saved_bytes"] == 12 * 4 * (96 * 128 - 72 * 100));
}

TEST_CASE("where no size fits at the given batch, advice takes a batch of 1", "[advice]") {
  const json file = advisedOn(imageModel(), 12 * 64, {"--shape=x=100,1,32,32"});
  CHECK(adviceOfKind(file, "shape")["inputs"][0]["shape"] == json{1, 1, 8, 8});
  CHECK(adviceOfKind(file, "batch")["fits"] == false);
  CHECK(file["advice"][0]["kind"] == "shape");
}

TEST_CASE("advice is judged by the figure that the budget is for", "[advice]") {
  const auto report = [](const std::string& shape) {
    return runCli({"memory", "-", "--format=json", "--budget=100MiB", "--shape=" + shape},
                  imageModel())
        .json()["files"][0];
  };
  const json before = report("1,1,4096,4096");
  const json advice = adviceOfKind(before, "shape");
  const std::int64_t side = advice["inputs"][0]["shape"][2];
  const json after = report(fmt::format("1,1,{0},{0}", side));
  CHECK(after["budget"]["for"] == "resident");
  CHECK(after["budget"]["fits"] == true);
  CHECK(after["resident_bytes"] == advice["bytes"]);
  CHECK(before["resident_bytes"].get<std::int64_t>() -
            after["resident_bytes"].get<std::int64_t>() ==
        advice["saved_bytes"]);
  CHECK(report(fmt::format("1,1,{0},{0}", side + 4))["budget"]["fits"] == false);
}

TEST_CASE("the advice on recomputing saves in Paddle what it says", "[advice]") {
  const std::string table = readFile(toPath(sourcePath("testdata/advice/saved.tsv")));
  const auto rows = split(std::string_view(table).substr(0, table.size() - 1), '\n');
  REQUIRE(rows.size() == 13);
  for (const std::string_view row : std::span(rows).subspan(1)) {
    CAPTURE(row);
    const auto cells = split(row, '\t');
    const std::string program = readFile(toPath(sourcePath("testdata/advice")) / cells[0]);
    const json advice = adviceOfKind(advisedOn(program, std::stoll(std::string(cells[2])),
                                               {fmt::format("--batch={}", cells[1])}),
                                     "recompute");
    Lines followed = advice["checkpoints"];
    for (const json& segment : advice["segments"]) {
      if (!advice["checkpoints"].empty()) break;
      followed.push_back(segment["layer"].is_null()
                             ? segment["first"].dump() + "-" + segment["last"].dump()
                             : segment["layer"].get<std::string>());
    }
    CHECK(fmt::to_string(fmt::join(followed, " ")) == cells[4]);
    const double promised = advice["saved_bytes"];
    CHECK(std::abs(std::stod(std::string(cells[3])) - promised) <= 0.1 * promised);
    CHECK(advice["flops"] > 0);
    CHECK(advice["flops"] <= advice["forward_flops"]);
  }
}

TEST_CASE("recomputing is advised only as far as the budget needs, with its cost", "[advice]") {
  constexpr std::int64_t kTensor = 256 * 4096;
  constexpr std::int64_t kProduct = std::int64_t{2} * 4096 * 64 * 64;
  const std::string program = trainedChain(12);
  const std::int64_t needed = advisedOn(program, 0, {"--batch=4096"})["needed_bytes"];
  const json advice =
      adviceOfKind(advisedOn(program, needed - 2 * kTensor, {"--batch=4096"}), "recompute");
  // To drop h1 and h2, the first two layers run again, and the third's product may.
  CHECK(advice["fits"] == true);
  CHECK(advice["saved_bytes"] == 2 * kTensor);
  CHECK(advice["flops"] <= 3 * kProduct);
  CHECK(advice["forward_flops"] == 12 * kProduct);
  CHECK(advice["random"] == false);
  CHECK(hasSubstring(advice["summary"].get<std::string>(), "`fc1` to `fc3`"));
}

TEST_CASE("advice says when a recomputed op would draw other numbers", "[advice]") {
  const auto isRandom = [](std::string_view activation) {
    const json file = advisedOn(trainedChain(12, activation), 0, {"--batch=4096"});
    return adviceOfKind(file, "recompute")["random"];
  };
  CHECK(isRandom("bernoulli X={0} -> Out={1}") == true);
  CHECK(isRandom("dropout X={0} -> Out={1} | dropout_prob=0.5") == false);
}

TEST_CASE("a branch that sets the learning rate does not rule out recomputing", "[shared]") {
  if (!sharedIsPresent()) return;
  const std::string program = readFile(toPath(
      sharedPath("corpus/paddlefleetx-trainer-0-main-program-desc/trainer_0_main_program.desc")));
  const json file = advisedOn(program, std::int64_t{3} << 30U, {"--batch=64"});
  CHECK(adviceOfKind(file, "recompute")["fits"] == true);
}

TEST_CASE("advice sizes mixed precision and sharding", "[advice]") {
  constexpr std::int64_t kWeight = 16384;
  const std::string program = trainedChain(4);
  const json small = advisedOn(program, 0);
  // Four weights cannot be dealt out to more than four ranks.
  CHECK(adviceOfKind(small, "sharding")["saved_bytes"] == 3 * 2 * kWeight);
  // The weights in 16 bits take what their gradients give up.
  CHECK(adviceOfKind(small, "mixed-precision").is_null());
  const std::int64_t needed = small["needed_bytes"];
  const json sharding = adviceOfKind(advisedOn(program, needed - 4 * kWeight), "sharding");
  CHECK(sharding["ranks"] == 2);
  CHECK(sharding["fits"] == true);

  // At the peak, h0 to h4 and two gradients are alive. The input stays in 32 bits.
  const json large = advisedOn(program, 0, {"--batch=1024"});
  const json mixed = adviceOfKind(large, "mixed-precision");
  CHECK(mixed["saved_bytes"] == 6 * 256 * 1024 / 2 - 4 * kWeight / 2);
  CHECK(adviceOfKind(large, "combined")["bytes"] < mixed["bytes"]);
}

TEST_CASE("advice names tensors that outlive their last real use", "[advice]") {
  // `early` takes 4096 bytes, and is not needed after the op that writes `a`.
  const auto idleWith = [](std::string_view ending, const Lines& flags = {}) {
    const std::string program = sketch(fmt::format(R"(
      var x,early,a,b,c,y,z float32[1024]
      feed x 0
      relu X=x -> Out=early
      relu X=early -> Out=a
      relu X=a -> Out=b
      elementwise_add X=a Y=b -> Out=c | axis=-1
      {})",
                                                   ending));
    return adviceOfKind(advisedOn(program, 3 * 4096, flags), "idle-tensors");
  };
  const json output = idleWith("fetch c 0\nfetch early 1");
  CHECK(output["cause"] == "output");
  CHECK(output["saved_bytes"] == 4096);
  CHECK(output["fits"] == true);
  CHECK(output["tensors"] ==
        json::parse(R"([{"name": "early", "bytes": 4096, "last_use": 2, "last": 6}])"));
  CHECK(idleWith("fetch c 0", {"--keep=early"})["cause"] == "kept");
  CHECK(idleWith("relu X=early -> Out=y\nfetch c 0")["cause"] == "dead-op");
  CHECK(idleWith("relu X=c Stray=early -> Out=y\nfetch y 0")["cause"] == "unused-input");
  CHECK(idleWith("fill_any_like X=early -> Out=y | value=1.0\n"
                 "elementwise_add X=c Y=y -> Out=z | axis=-1\nfetch z 0")["cause"] == "shape-only");
  CHECK(idleWith("elementwise_add X=c Y=early -> Out=y | axis=-1\nfetch y 0").is_null());
}

TEST_CASE("advice names an early output in PIR", "[advice]") {
  const std::string program = sketchPir(R"(
    data -> 1:float32[1024] | name='x' shape=dims:[1024] dtype=dtype:float32 place=place
    relu 1 -> 2:float32[1024]
    relu 2 -> 3:float32[1024]
    relu 3 -> 4:float32[1024]
    add 3 4 -> 5:float32[1024]
    fetch 5 -> 6:float32[1024] | name='y' col=0
    fetch 2 -> 7:float32[1024] | name='early' col=1)");
  const json advice = adviceOfKind(advisedOn(program, 3 * 4096), "idle-tensors");
  CHECK(advice["tensors"][0]["name"] == "%2");
  CHECK(advice["saved_bytes"] == 4096);
}

TEST_CASE("an early output also costs resident memory", "[advice]") {
  const std::string ops = R"(
    data -> 1:float32[4096,4096] | name='x' shape=dims:[4096,4096] dtype=dtype:float32 place=place
    matmul 1 1 -> 2:float32[4096,4096] | transpose_x=false transpose_y=false
    matmul 2 1 -> 3:float32[4096,4096] | transpose_x=false transpose_y=false
    matmul 3 1 -> 4:float32[4096,4096] | transpose_x=false transpose_y=false
    fetch 4 -> 5:float32[4096,4096] | name='y' col=0)";
  const std::string early = "\nfetch 2 -> 6:float32[4096,4096] | name='early' col=1";
  const json file = runCli({"memory", "-", "--format=json", "--budget=1"}, sketchPir(ops + early))
                        .json()["files"][0];
  CHECK(file["budget"]["for"] == "resident");
  const double saved = adviceOfKind(file, "idle-tensors")["saved_bytes"];
  CHECK(std::abs(saved / (64 << 20) - 1) < 0.01);
}

TEST_CASE("the text gives each change with its saving and Paddle's API", "[advice]") {
  const auto textFor = [](std::string_view file) {
    return runCli({"memory", sourcePath("testdata/advice/").append(file), "--batch=32",
                   "--budget=18MiB"})
        .out;
  };
  const std::string desc = textFor("small-resnet.pdmodel");
  CHECK(hasSubstring(desc, "paddle.incubate.optimizer.RecomputeOptimizer"));
  CHECK(hasSubstring(desc, ".tmp_0\"]"));
  CHECK(hasSubstring(desc, "which fits."));
  const std::string pir = textFor("small-resnet.json");
  CHECK(hasSubstring(pir, "paddle.distributed.fleet.utils.recompute"));
  CHECK(hasSubstring(pir, "`/Sequential/BasicBlock/`"));
}

}  // namespace
}  // namespace proglint::testing
