#include <fmt/format.h>

#include "testing/catch.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

Lines endlessLoopsWith(std::string_view op) {
  return findingsIn(sketchPir(fmt::format(R"(
    data -> 1:int64[1] | name='i'
    data -> 2:int64[1] | name='n'
    data -> 3:int64[1] | name='other'
    less_than 1 2 -> 4:bool[1]
    while 4 3 -> 5:int64[1]
    {{ -1:int64[1]
    {} -> 6:int64[1]
    less_than 1 2 -> 7:bool[1]
    cf.yield 7 -1
    }}
    fetch 5 -> 8:int64[1] | name='y' col=0)",
                                          op)),
                    "endless-loop");
}

TEST_CASE("a loop ends if any op writes what its condition reads, whichever operand that is") {
  CHECK(endlessLoopsWith("assign_out_ 2 1").empty());
  CHECK(endlessLoopsWith("add_ 1 2").empty());
  CHECK(endlessLoopsWith("my_op 1").empty());
  CHECK(endlessLoopsWith("assign_out_ 1 3").size() == 1);
  CHECK(endlessLoopsWith("add_ 3 1").size() == 1);
  CHECK(endlessLoopsWith("add 1 2").size() == 1);
}

TEST_CASE("a slot that the kernel ignores may be freed or unwritten") {
  const auto errorsWith = [](std::string_view op) {
    return findingsIn(sketch(fmt::format(R"(
      var x,y float32[4]
      var mask uint8[4]
      var early,size int32[1]
      var c bool[1]
      var s scopes
      feed x 0
      feed c 1
      shape Input=x -> Out=early
      conditional_block Cond=c Input=x -> Out=y Scope=s | sub_block=#1 is_scalar_condition=true
      fetch y 0
      block 0
      shape Input=x -> Out=size
      {})",
                                         op)),
                      "use-after-free");
  };
  CHECK(errorsWith("dropout X=x Seed=early -> Out=y Mask=mask | is_test=true").empty());
  CHECK(errorsWith("dropout X=x Seed=early -> Out=y Mask=mask | is_test=false").size() == 1);
  CHECK(errorsWith("reshape2 X=x Shape=early ShapeTensor=size -> Out=y").empty());
  CHECK(errorsWith("reshape2 X=x Shape=early -> Out=y").size() == 1);
}

}  // namespace

}  // namespace proglint::testing
