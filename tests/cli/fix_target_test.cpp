#include <nlohmann/json.hpp>

#include "load/desc/text_form.h"
#include "support/contains.h"
#include "testing/fix_results.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

std::string descWith(std::string_view ops, std::string_view footer = "") {
  const std::string notation =
      "var x,y float32[-1,4,2,2]\nvar s,m,v float32[4] persistable\n"
      "var a,b float32[4]\nfeed x 0\n" +
      std::string(ops) + "\nfetch y 0";
  return encodeTextForm(sketch(notation) + std::string(footer)).encoded;
}

TEST_CASE("an op that the target lacks is written with ops that it has", "[fix-target]") {
  const std::string program = descWith("square X=x -> Out=y");
  const Program result = fixedProgram(program, {"--target", "openvino@2026.5"});
  REQUIRE(typesOf(result) == Lines{"feed", "elementwise_mul", "fetch"});
  CHECK(result.ops[1].firstInput("X") == result.ops[1].firstInput("Y"));
  CHECK(result.ops[1].integer("axis") == -1);
  CHECK(contains(typesOf(fixedProgram(program, {"--target", "paddlelite@2.13"})), "square"));
}

TEST_CASE("nothing is written while the target has an error", "[fix-target]") {
  const CliResult result = runCli({"fix", "-", "-o", "-", "--target", "openvino@2026.5"},
                                  descWith("lgamma X=x -> Out=y"));
  CHECK(result.exitCode == 1);
  CHECK(result.out.empty());
  CHECK(hasSubstring(result.err, "lgamma"));
}

TEST_CASE("attributes get the defaults and the types that the target needs", "[fix-target]") {
  const Program result =
      fixedProgram(descWith("swish X=x -> Out=a\nroll X=a -> Out=y | axis=[1] shifts=[2]"),
                   {"--target", "paddlelite@2.13"});
  CHECK(result.ops[1].real("beta") == 1);
  CHECK(result.ops[2].attribute("shifts")->type == AttributeType::Longs);
  CHECK(result.ops[2].integers("shifts")[0] == 2);
}

TEST_CASE("sync_batch_norm becomes batch_norm only in test mode", "[fix-target]") {
  const std::string op =
      "sync_batch_norm X=x Scale=s Bias=s Mean=m Variance=v -> Y=y MeanOut=m "
      "VarianceOut=v SavedMean=a SavedVariance=b | is_test=";
  CHECK(typesOf(fixedProgram(descWith(op + "true"), {"--target", "paddle@2.6"})) ==
        Lines{"feed", "batch_norm", "fetch"});
  CHECK(
      runCli({"fix", "-", "-o", "-", "--target", "paddle@2.6"}, descWith(op + "false")).exitCode ==
      1);
}

TEST_CASE("Paddle Lite gets no constant without dimensions", "[fix-target]") {
  const Program result = fixedProgram(
      descWith("var c float32[]\nfill_constant -> Out=c | dtype=5 value=2.0 force_cpu=false\n"
               "elementwise_mul X=x Y=c -> Out=y | axis=-1"),
      {"--target", "paddlelite@2.13"});
  REQUIRE(typesOf(result) ==
          Lines{"feed", "fill_constant", "squeeze2", "elementwise_mul", "fetch"});
  CHECK(formatDims(result.ops[1].integers("shape")) == "[1]");
  CHECK(result.ops[1].real("value") == 2);
}

TEST_CASE("OpenVINO gets a later exporter's version than 1.x", "[fix-target]") {
  const std::string old = descWith("relu X=x -> Out=y", "version { version: 1008000 }");
  CHECK(fixedProgram(old, {"--target", "openvino@2026.5"}).exporterRelease() == "2.0.0");
  CHECK(fixedProgram(old, {"--target", "paddle@2.6"}).exporterRelease() == "1.8.0");
}

TEST_CASE("PIR gets the version and the attribute types of an older Paddle 3", "[fix-target]") {
  const Program result = fixedProgram(
      sketchPir(
          R"(
      data -> 1:float32[-1,4,2,2] | name='x' shape=dims:[-1,4,2,2] dtype=dtype:float32 place=place
      full_int_array -> 2:int64[2] | value=[2L,2L] dtype=dtype:int64 place=place
      pool2d 1 2 -> 3:float32[-1,4,1,1] | strides=[2L,2L] paddings=[0L,0L] ceil_mode=false )"
          R"(exclusive=true data_format='NCHW' pooling_type='max' global_pooling=false adaptive=false )"
          R"(padding_algorithm='EXPLICIT'
      fetch 3 -> 4:float32[-1,4,1,1] | name='y' col=0)"),
      {"--target", "paddle@3.0"});
  CHECK(result.version == 1);
  CHECK(result.ops[2].attribute("strides")->type == AttributeType::Ints);
}

}  // namespace
}  // namespace proglint::testing
