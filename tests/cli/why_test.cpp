#include <nlohmann/json.hpp>

#include "support/contains.h"
#include "testing/catch.h"
#include "testing/json_schema.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

std::string whyProgram() {
  return sketch(R"(
      var x,y,g,inner float32[2]
      var w float32[2] persistable
      var s scopes
      relu X=x -> Out=y
      conditional_block Cond=y Input=w -> Out= Scope=s | sub_block=#1 skip_eager_deletion_vars=['t']
      elementwise_add_grad X=x Y=w Out@GRAD=y -> X@GRAD=g
      block 0
      var t float32[2]
      relu X=w -> Out=t
      relu X=t -> Out=inner)");
}

nlohmann::json whyAnswer(const std::string& name, const std::string& keep = "g") {
  const CliResult result =
      runCli({"why", "-", name, "--format", "json", "--keep", keep}, whyProgram());
  CHECK(schemaViolations(result.out, "docs/schemas/why.schema.json").empty());
  return result.json()["files"][0]["variables"][0];
}

TEST_CASE("why lists the uses, marks those of the shape, and names the op that frees", "[why]") {
  CHECK(runCli({"why", "-", "x"}, whyProgram()).out == R"(x: float32[2], declared in block 0

written by no op

read by
  block 0, op 0: relu, slot X
  block 0, op 2: elementwise_add_grad, slot X, shape only

Freed after relu (block 0, op 0), the last op of its block that needs its data.

)");
  CHECK(whyAnswer("x")["readers"][1]["shape_only"] == true);
  CHECK(whyAnswer("y")["freed_by"][0]["op"] == 2);
}

TEST_CASE("why gives the reason that a variable stays", "[why]") {
  CHECK(whyAnswer("w")["reason"] == "persistable");
  CHECK(whyAnswer("s")["reason"] == "not-a-tensor");
  CHECK(whyAnswer("x", "x")["reason"] == "kept");
  CHECK(whyAnswer("inner")["reason"] == "declared-in-outer-block");
  CHECK(whyAnswer("t")["reason"] == "skip-list");
  CHECK(whyAnswer("t")["kept_by"]["op"] == 1);
}

TEST_CASE("why refuses an unknown name with a suggestion", "[why]") {
  const CliResult result = runCli({"why", "-", "iner"}, whyProgram());
  CHECK(result.exitCode == 2);
  CHECK(hasSubstring(result.err, "did you mean `inner`?"));
}

}  // namespace
}  // namespace proglint::testing
