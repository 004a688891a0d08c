#include <nlohmann/json.hpp>

#include "support/contains.h"
#include "testing/catch.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

std::string twoLayers(const std::string& axis = "1") {
  return sketchPir(R"(
      p -> 1:float32[4,256] | w
      data -> 2:float32[-1,4] | name='x' shape=dims:[-1,4] dtype=dtype:float32 place=place
      matmul 2 1 -> 3:float32[-1,256] | transpose_x=false transpose_y=false struct_name='/Net/Linear/'
      full_int_array -> 4:int64[2] | value=[-1L,256L] dtype=dtype:int64 place=place
      reshape 3 4 -> 5:float32[-1,256] | struct_name='/Net/Head/'
      softmax 5 -> 6:float32[-1,256] | struct_name='/Net/Head/' axis=)" +
                   axis + R"(
      fetch 6 -> 7:float32[-1,256] | name='y' col=0)");
}

TEST_CASE("a PIR listing goes by layer, with parameters summed up and constants folded",
          "[output]") {
  const std::string out = runCli({"check", "-"}, twoLayers()).out;
  CHECK(out.substr(0, out.find("skipped")) == R"(-: inference program, PIR version 4, 1 block, 7 ops

block 0
  #  op              result                       size  frees
     1 parameter     1024 elements               4 KiB
  1  data            x f32[-1,4]                16 B*n
  /Net/Linear/
  2  matmul          %3 f32[-1,256]            1 KiB*n  x
  /Net/Head/
  4  reshape([-1,256])  %5 f32[-1,256]         1 KiB*n  matmul %3
  5  softmax         %6 f32[-1,256]            1 KiB*n  reshape %5
  /
  6  fetch           y f32[-1,256]             1 KiB*n  softmax %6

n is the product of a value's dynamic sizes (-1); --batch or --shape sets them.

)");
  CHECK(hasSubstring(runCli({"check", "-", "--batch", "8"}, twoLayers()).out,
                     "%3 f32[8,256]               8 KiB"));
}

TEST_CASE("JSON keeps the ops and frees that text folds, and names each op's layer", "[output]") {
  const auto report = runCli({"check", "-", "--format", "json"}, twoLayers()).json();
  const auto& ops = report["files"][0]["blocks"][0]["ops"];
  REQUIRE(ops.size() == 7);
  CHECK(ops[0]["layer"].is_null());
  CHECK(ops[4]["layer"] == "/Net/Head/");
  CHECK(ops[4]["frees"] == nlohmann::json::array({"%3", "%4"}));
}

TEST_CASE("every report names the layer of a finding, in both formats", "[output]") {
  const std::string programDesc = sketch(R"(
      var x,y float32[2,3]
      softmax -> Out=y | op_namescope='/Net/Head/')");
  for (const std::string& program : {twoLayers("7"), programDesc}) {
    for (const char* format : {"text", "concise", "github", "gitlab", "junit", "sarif"}) {
      const std::string out =
          runCli({"check", "-", "--no-listing", "--format", format}, program).out;
      INFO(out);
      CHECK(hasSubstring(out, ", in /Net/Head/"));
    }
  }
}

TEST_CASE("roles are inferred where the file has none", "[output]") {
  const auto report = runCli({"check", "-", "--format", "json"}, sketchPir(R"(
      p -> 1:float32[4] | w
      tanh 1 -> 2:float32[4]
      full -> 3:float32[1]
      full_like 2 3 -> 4:float32[4]
      tanh_grad 2 4 -> 5:float32[4]
      squared_l2_norm 5 -> 6:float32[1]
      divide 5 6 -> 7:float32[4]
      full -> 8:float32[1]
      sgd_ 1 8 7 0 -> 9:float32[4] 10:null)"))
                          .json();
  Lines roles;
  for (const auto& op : report["files"][0]["blocks"][0]["ops"]) {
    roles.push_back(op["roles"].at(0).get<std::string>());
  }
  CHECK(roles == Lines{"forward", "forward", "backward", "backward", "backward", "optimize",
                       "optimize", "optimize", "optimize"});
  CHECK(report["files"][0]["roles_inferred"] == true);
}

}  // namespace
}  // namespace proglint::testing
