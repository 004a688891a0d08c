// Faults that show only on one way through a program. Paddle 2.6.2 or 3.3.1 failed on, or never
// ended, a program of each kind.
#include <fmt/format.h>

#include "support/contains.h"
#include "testing/catch.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

/// `i` counts from 0, and each pass puts `x` into the array. `after` follows the loop.
std::string countingLoop(std::string_view comparison, int step, std::string_view after = "") {
  return sketch(fmt::format(R"(
      var x,y float32[2]
      var i,n,at int64[1]
      var c bool[1]
      var a array:float32[2]
      var s scopes
      feed x 0
      fill_constant -> Out=i | shape=[1L] dtype=3 value=0.0
      fill_constant -> Out=n | shape=[1L] dtype=3 value=3.0
      less_than X=i Y=n -> Out=c
      while X=x,i,n,a Condition=c -> Out=i,c,a StepScopes=s | sub_block=#1
      {}
      fetch x 0
      block 0
      write_to_array X=x I=n -> Out=a
      scale X=i -> Out=i | scale=1.0 bias={}.0
      {} X=i Y=n -> Out=c)",
                            after, step, comparison));
}

TEST_CASE("a counter that does not move towards its limit never ends the loop", "[rules]") {
  const Lines endless{"error at block 0, op 4: c"};
  CHECK(findingsIn(countingLoop("less_than", 0), "endless-loop") == endless);
  CHECK(findingsIn(countingLoop("less_equal", -1), "endless-loop") == endless);
  CHECK(findingsIn(countingLoop("not_equal", -1), "endless-loop") == endless);
  CHECK(findingsIn(countingLoop("logical_and", 1), "endless-loop") == endless);
  CHECK(findingsIn(countingLoop("greater_than", 5), "endless-loop") == endless);
  for (const char* comparison : {"less_than", "not_equal", "greater_than", "equal"})
    CHECK(findingsIn(countingLoop(comparison, 1), "endless-loop").empty());
}

TEST_CASE("a loop that ends after many iterations is not endless", "[rules]") {
  for (const char* comparison : {"less_than", "not_equal"}) {
    std::string text = countingLoop(comparison, 1);
    const std::size_t limit = text.find("3.0");
    REQUIRE(limit != std::string::npos);
    CHECK(findingsIn(text.replace(limit, 3, "1000.0"), "endless-loop").empty());
  }
}

TEST_CASE("an array has the length that its loop gives it", "[rules]") {
  const auto reading = [](int position) {
    return findingsIn(countingLoop("less_than", 1,
                                   fmt::format("fill_constant -> Out=at | shape=[1L] dtype=3 "
                                               "value={}.0\nread_from_array X=a I=at -> Out=y",
                                               position)),
                      "shape-conflict");
  };
  CHECK(reading(3).empty());
  CHECK(reading(4) == Lines{"error at block 0, op 6: a"});
}

TEST_CASE("an array that is joined needs elements of one rank", "[rules]") {
  const auto findings = [](std::string_view second, std::string_view reader) {
    return findingsIn(countingLoop("less_than", 1,
                                   fmt::format(R"(
        var z float32[2,2]
        fill_constant -> Out=z | shape=[2L,2L] dtype=5 value=1.0
        fill_constant -> Out=at | shape=[1L] dtype=3 value=4.0
        write_to_array X={} I=at -> Out=a
        {})",
                                               second, reader)),
                      "shape-conflict");
  };
  const std::string_view join = "var k int32[-1]\ntensor_array_to_tensor X=a -> Out=y OutIndex=k";
  CHECK(findings("x", join).empty());
  CHECK(findings("z", "").empty());
  CHECK(findings("z", join).size() == 1);
}

TEST_CASE("an array that is only read may have elements of any ranks", "[rules]") {
  const auto findings = [](std::string_view reader) {
    return findingsIn(sketchPir(fmt::format(R"(
        data -> 1:float32[2] | name='x' shape=dims:[2] dtype=dtype:float32 place=place
        data -> 2:float32[2,2] | name='z' shape=dims:[2,2] dtype=dtype:float32 place=place
        create_array -> 3:array:float32[] | dtype=dtype:float32
        array_length 3 -> 4:int64[1]
        array_write_ 3 1 4 -> 5:array:float32[2]
        full -> 13:int64[1] | shape=dims:[1] value=1.0 dtype=dtype:int64 place=place
        less_than 4 13 -> 10:bool[1]
        while 10 4 -> 6:int64[1]
        {{ -1:int64[1]
        array_length 3 -> 11:int64[1]
        array_write_ 3 2 11 -> 7:array:float32[2,2]
        less_than 11 13 -> 12:bool[1]
        cf.yield 12 11
        }}
        {})",
                                            reader)),
                      "shape-conflict");
  };
  CHECK(findings("array_read 3 6 -> 8:float32[2,2]").empty());
  CHECK(findings("array_to_tensor 3 -> 8:float32[-1,2] 9:int32[-1] | axis=0 use_stack=false")
            .size() == 1);
}

TEST_CASE("a counter that PIR changes in place is not followed", "[rules]") {
  CHECK(findingsIn(sketchPir(R"(
      full -> 1:int64[1] | shape=dims:[1] value=0.0 dtype=dtype:int64 place=place
      full -> 2:int64[1] | shape=dims:[1] value=3.0 dtype=dtype:int64 place=place
      less_than 1 2 -> 3:bool[1]
      while 3
      {
      increment_ 1 -> 4:int64[1] | value=1.0
      less_than 1 2 -> 5:bool[1]
      cf.yield 5
      })"),
                   "endless-loop")
            .empty());
}

/// `yes` and `no` are the results of the two sides, of which the first is a copy of `source`.
std::string twoSides(std::string_view choices, std::string_view source) {
  return sketch(fmt::format(R"(
      var x,yes,no,chosen,y float32[2,3]
      var z float32[5]
      var c,other bool[1]
      var mask int32[1]
      var s,t scopes
      feed x 0
      feed c 1
      feed z 2
      conditional_block Cond=c Input=x,z -> Out=yes Scope=s | sub_block=#1 is_scalar_condition=true
      logical_not X=c -> Out=other
      conditional_block Cond=other Input=x -> Out=no Scope=t | sub_block=#2 is_scalar_condition=true
      cast X=c -> Out=mask | in_dtype=0 out_dtype=2
      select_input X={} Mask=mask -> Out=chosen
      elementwise_add X=chosen Y=x -> Out=y
      fetch y 0
      block 0
      assign X={} -> Out=yes
      block 0
      assign X=x -> Out=no)",
                            choices, source));
}

TEST_CASE("what follows a branch must suit each of its sides", "[rules]") {
  CHECK(findingsIn(twoSides("no,yes", "x")).empty());
  CHECK(findingsIn(twoSides("yes,no", "x"), "read-before-write") ==
        Lines{"error at block 0, op 8: chosen"});
  const CliResult result = runCli({"check", "-"}, twoSides("no,yes", "z"));
  CHECK(result.exitCode == 1);
  CHECK(hasSubstring(result.out, "cannot broadcast"));
}

TEST_CASE("the op that joins two sides needs something to select", "[rules]") {
  CHECK(findingsIn(twoSides("", "x"), "shape-conflict") == Lines{"error at block 0, op 7"});
}

TEST_CASE("a parameter must suit the next run too", "[rules]") {
  const auto findings = [](std::string_view source) {
    return findingsIn(sketch(fmt::format(R"(
        var x,y float32[3]
        var z float32[5]
        var b float32[3] persistable
        feed x 0
        feed z 1
        elementwise_add X=x Y=b -> Out=y
        relu X={} -> Out=b
        fetch y 0)",
                                         source)));
  };
  CHECK(findings("x").empty());
  CHECK(findings("z").size() == 1);
}

}  // namespace
}  // namespace proglint::testing
