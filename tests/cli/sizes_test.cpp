#include <nlohmann/json.hpp>

#include "analysis/memory/bindings.h"
#include "analysis/memory/budget.h"
#include "support/contains.h"
#include "testing/catch.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

/// Divides the size by 4, rounding down, multiplies it again, and adds the result to the input.
std::string tinyPyramid() {
  return sketch(R"(
    var x,up,y float32[-1,3,-1,-1]
    var down float32[-1,5,-1,-1]
    var conv_0.w_0,deconv_0.w_0 float32[5,3,4,4] persistable
    feed x 0
    conv2d Input=x Filter=conv_0.w_0 -> Output=down | strides=[4,4] paddings=[0,0] dilations=[1,1] groups=1
    conv2d_transpose Input=down Filter=deconv_0.w_0 -> Output=up | strides=[4,4] paddings=[0,0] dilations=[1,1] groups=1
    elementwise_add X=x Y=up -> Out=y | axis=-1
    fetch y 0)");
}

/// Numbers its tokens from 0 as ERNIE does, and has rows for 40 positions.
std::string tinyEncoder() {
  return sketch(R"(
    var ids,ones,sums,positions int64[-1,-1]
    var table float32[40,4] persistable
    var y float32[-1,-1,4]
    feed ids 0
    fill_any_like X=ids -> Out=ones | value=1.0 dtype=3
    cumsum X=ones -> Out=sums | axis=1
    elementwise_sub X=sums Y=ones -> Out=positions | axis=-1
    lookup_table_v2 Ids=positions W=table -> Out=y
    fetch y 0)");
}

std::string adviceFor(const std::string& program, const std::string& shape) {
  const auto report = runCli({"check", "-", "--shape", shape, "--format", "json"}, program).json();
  for (const auto& found : report["files"][0]["diagnostics"]) {
    if (found["severity"] == "error") return found["help"];
  }
  return "no error";
}

TEST_CASE("a size that fails comes with the nearest that work", "[sizes]") {
  CHECK(adviceFor(tinyPyramid(), "1x3x32x32") == "no error");
  CHECK(adviceFor(tinyPyramid(), "1x3x30x32") ==
        "make the height of `x` a multiple of 4: 28 or 32");
  CHECK(adviceFor(tinyPyramid(), "1x3x30x41") ==
        "make the height of `x` a multiple of 4: 28 or 32, and the width of `x` a multiple of 4: "
        "40 or 44");
  CHECK(adviceFor(tinyEncoder(), "1,40") == "no error");
  CHECK(adviceFor(tinyEncoder(), "1,41") == "make dimension 1 of `ids` at most 40");
  CHECK(adviceFor(tinyEncoder(), "1,600") == "make dimension 1 of `ids` at most 40");
}

TEST_CASE("summary states limits, and FLOPs by layer", "[sizes][summary]") {
  const auto summary = [](const std::string& program, Lines flags = {}) {
    flags.insert(flags.begin(), {"summary", "-", "--format", "json"});
    return runCli(flags, program).json()["files"][0];
  };
  const auto open = summary(tinyPyramid());
  REQUIRE(open["limits"].size() == 2);
  CHECK(open["limits"][0]["axis"] == 2);
  CHECK(open["limits"][0]["multiple_of"] == 4);
  CHECK(open["flops"].is_null());
  CHECK(summary(tinyEncoder())["limits"][0]["max"] == 40);
  // Each layer applies 240 weights at 2 by 2 places.
  const auto sized = summary(tinyPyramid(), {"--shape", "1x3x8x8"});
  CHECK(sized["flops"] == 2 * 2 * 240 * 4);
  CHECK(sized["layers"][1] ==
        nlohmann::json{{"layer", "deconv_0"}, {"parameters", 240}, {"flops", 2 * 240 * 4}});
  CHECK(hasSubstring(runCli({"summary", "-"}, tinyPyramid()).out, "x, width: a multiple of 4"));
}

TEST_CASE("FLOPs count the products inside an op", "[sizes][summary]") {
  const auto flops = [](const std::string& program) {
    return runCli({"summary", "-", "--format", "json"}, program).json()["files"][0]["flops"];
  };
  const std::string inputs =
      "data -> 1:float32[2,5,4] | name='x'\ndata -> 2:float32[4,3] | name='w'\n";
  CHECK(flops(sketchPir(inputs + "data -> 3:float32[3] | name='b'\nlinear_v2 1 2 3 -> "
                                 "4:float32[2,5,3] | transpose_weight=false")) == 2 * 10 * 4 * 3);
  CHECK(flops(sketch(R"(var x float32[2,5,4]
      var w float32[4,3] persistable
      var y float32[2,5,3]
      feed x 0
      einsum Operands=x,w -> Out=y | equation='bij,jk->bik'
      fetch y 0)")) == 2 * 10 * 4 * 3);
  // Each of 5 steps of 2 sequences meets a matrix of 3 by 4, and one of 3 by 3.
  CHECK(flops(sketch(R"(var x float32[5,2,4]
      var h float32[1,2,3] persistable
      var wx float32[3,4] persistable
      var wh float32[3,3] persistable
      var bx,bh float32[3] persistable
      var y float32[5,2,3]
      feed x 0
      rnn Input=x PreState=h WeightList=wx,wh,bx,bh -> Out=y | mode='RNN_TANH' hidden_size=3 input_size=4 num_layers=1 is_test=true
      fetch y 0)")) == 2 * 10 * (12 + 9));
}

TEST_CASE("sizes and releases are taken as people type them", "[sizes]") {
  const std::vector<std::int64_t> dims{1, 3, 8};
  for (const char* text :
       {"x=1x3x8", "x=[1, 3, 8]", "x = (1,3,8,)", "x:1,3,8", "x=1 3 8", "x=1*3*8"}) {
    INFO(text);
    CHECK(parseShape(text) == std::pair(std::string("x"), dims));
  }
  CHECK(parseShape("[None, 3]").second == std::vector<std::int64_t>{-1, 3});
  CHECK(parseBudget("512M") == 512 * 1024 * 1024);
  CHECK(runCli({"check", "-", "--paddle", "2.6.2"}, tinyPyramid()).exitCode == 0);
  CHECK(hasSubstring(runCli({"check", "-", "--paddle", "2"}, tinyPyramid()).err, "2.6"));
  const CliResult ambiguous =
      runCli({"check", "-", "--shape", "4"},
             sketch("var a,b float32[-1]\nfeed a 0\nfeed b 1\nfetch a 0\nfetch b 1"));
  CHECK(ambiguous.exitCode == 2);
  CHECK(hasSubstring(ambiguous.err, "`a` float32[-1], `b` float32[-1]"));
}

}  // namespace
}  // namespace proglint::testing
