#include "analysis/shapes/shapes.h"

#include "load/load.h"
#include "testing/catch.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

struct Inferred {
  explicit Inferred(const std::string& content, const ShapeBindings& bindings = {})
      : program(loadProgram(content)), facts(program), all(facts, bindings) {}

  [[nodiscard]] const shapes::Tensor& operator[](std::string_view name) const {
    return all.of(program.find(program.topBlock().id, name));
  }
  [[nodiscard]] std::string typeOf(std::string_view name) const {
    return formatTensor((*this)[name]);
  }

  Program program;
  Facts facts;
  Shapes all;
};

/// The declarations of `a`, `b` and `y` are useless, so what is known of them was inferred.
std::string overInput(const std::string& type, const std::string& ops) {
  return sketch("var x " + type +
                " checked\nvar a,b,y float32[-1]\nvar w float32[4,3,3,3] persistable\n"
                "var c bool[1] persistable\nvar s scopes\nfeed x 0\n" +
                ops);
}

TEST_CASE("unknown sizes cancel, and overflow is an unknown of its own", "[shapes]") {
  using shapes::Dim;
  const Dim n = Dim::unknown(shapes::Origin(shapes::Cause::Input, 0));
  const Dim m = Dim::unknown(shapes::Origin(shapes::Cause::Input, 1));
  CHECK(exactQuotient(n * m * 12, m * 4 * n).is(3));
  CHECK(n + n == n * 2);
  CHECK((n - n).is(0));
  CHECK(n != m);
  CHECK_FALSE(differ(n, 3));
  CHECK((Dim(1LL << 40) * (1LL << 40)).origin().cause() == shapes::Cause::Overflow);
}

TEST_CASE("ops give the shapes that their attributes call for", "[shapes]") {
  const auto [ops, expected] = GENERATE(table<std::string, std::string>({
      {"conv2d Input=x Filter=w -> Output=y | strides=[2,2] paddings=[1,1]", "float32[2, 4, 5, 4]"},
      {"conv2d Input=x Filter=w -> Output=y | strides=[2,2] padding_algorithm='VALID'",
       "float32[2, 4, 4, 3]"},
      {"pool2d X=x -> Out=y | ksize=[2,2] strides=[2,2] ceil_mode=true pooling_type='max'",
       "float32[2, 3, 5, 4]"},
      {"reshape2 X=x -> Out=y | shape=[0,-1,4]", "float32[2, 54, 4]"},
      {"reduce_sum X=x -> Out=y | reduce_all=true", "float32[]"},
      {"strided_slice Input=x -> Out=y | axes=[2,3] starts=[8,7] ends=[-1,-99] strides=[-1,-1]",
       "float32[2, 3, 9, 7]"},
      {"arg_max X=x -> Out=y | axis=-1 keepdims=true", "int64[2, 3, 9, 1]"},
      {"slice Input=x -> Out=y | axes=[0,2] starts=[1,-4] ends=[2,99] decrease_axis=[0]",
       "float32[3, 4, 8]"},
      {"nearest_interp_v2 X=x -> Out=y | scale=[0.5,2.0] interp_method='nearest'",
       "float32[2, 3, 4, 16]"},
      {"shape Input=x -> Out=a\nslice Input=a -> Out=b | axes=[0] starts=[2] ends=[4]\n"
       "scale X=b -> Out=b | scale=2.0 bias=1.0\nfill_constant ShapeTensor=b -> Out=y | dtype=3",
       "int64[19, 17]"},
  }));
  const Inferred inferred(overInput("float32[-1,3,-1,-1]", ops), {.inputs = {{"x", {2, 3, 9, 8}}}});
  INFO(ops);
  CHECK(inferred.typeOf("y") == expected);
  CHECK(inferred.all.problems().empty());
}

TEST_CASE("an unknown size has its reason", "[shapes]") {
  const Inferred inferred(
      overInput("float32[-1,-1]",
                "relu X=x -> Out=a\nwhere_index Condition=x -> Out=b\nmy_op X=x -> Out=y"),
      {.batch = 2});
  CHECK(inferred.typeOf("a") == "float32[2, -1]");
  CHECK(inferred.all.why(inferred["a"]).cause == shapes::Cause::Input);
  CHECK(inferred.all.why(inferred["a"]).axis == 1);
  CHECK(inferred.all.why(inferred["b"]).cause == shapes::Cause::Data);
  CHECK(inferred.all.why(inferred["b"]).op == OpId(2));
  CHECK(inferred.all.why(inferred["y"]).cause == shapes::Cause::NoFunction);
}

TEST_CASE("one fault is one problem, and nothing is blamed on a declaration", "[shapes]") {
  const std::string rest =
      "\nreshape2 X=a -> Out=b | shape=[7]\ntranspose2 X=b -> Out=y | axis=[1,0,2]";
  const Inferred faulty(overInput("float32[2,3]", "softmax X=x -> Out=a | axis=2" + rest));
  REQUIRE(faulty.all.problems().size() == 1);
  CHECK(faulty.all.problems()[0].attribute == "axis");
  CHECK(Inferred(overInput("float32[2,3]", "my_op X=x -> Out=a" + rest)).all.problems().empty());
}

TEST_CASE("PIR's optimizers and lists need what they declare", "[shapes]") {
  const auto problemsOf = [](const std::string& op) {
    const Inferred inferred(sketchPir("p -> 1:float32[3] | w\np -> 2:float32[1] | rate\n" + op));
    return inferred.all.problems().size();
  };
  const std::string step = " -> 3:float32[3] 4:null | multi_precision=";
  CHECK(problemsOf("sgd_ 1 2 1 0" + step + "false") == 0);
  CHECK(problemsOf("sgd_ 1 2 1 1" + step + "true") == 0);
  CHECK(problemsOf("sgd_ 1 2 1 0" + step + "true") == 1);
  CHECK(problemsOf("adam_ 1 1 2 1 1 0 2 2 0 0 2 2 2" + step + "false") == 0);
  CHECK(problemsOf("adam_ 1 1 2 1 1 0 2 2 0 0 1 2 2" + step + "false") == 1);
  CHECK(problemsOf("builtin.combine 1 1 -> 3:vec:float32[3]+float32[3]") == 0);
  CHECK(problemsOf("builtin.combine 1 0 -> 3:vec:float32[3]+float32[3]") == 1);
}

TEST_CASE("a variable that is written twice has a result for each write", "[shapes]") {
  const Inferred inferred(overInput("float32[2,3]", "relu X=x -> Out=y\nconcat X=y,y -> Out=y"));
  CHECK(inferred.all.result(inferred.program[OpId(1)], 0).bytes() == 24);
  CHECK(inferred.all.result(inferred.program[OpId(2)], 0).bytes() == 48);
}

TEST_CASE("what a loop or a branch changes is unknown after it", "[shapes]") {
  const std::string owner =
      GENERATE("while X=y Condition=c -> Out=y StepScopes=s | ",
               "conditional_block Input=y Cond=c -> Out=y Scope=s | is_scalar_condition=true ");
  const Inferred inferred(
      overInput("float32[2,3]",
                "relu X=x -> Out=y\n" + owner + "sub_block=#1\nblock 0\nconcat X=y,x -> Out=y"));
  CHECK(inferred.typeOf("y") == "float32[-1, 3]");
  CHECK(inferred.all.why(inferred["y"]).cause == shapes::Cause::Varies);
}

TEST_CASE("a PIR loop carries what stays the same", "[shapes]") {
  const Inferred inferred(sketchPir(R"(
    data -> 1:float32[-1,3] | name='x'
    data -> 2:bool[1] | name='c'
    while 2 1 1 -> 3:float32[-1,-1] 4:float32[-1,-1]
    { -1:float32[-1,-1] -2:float32[-1,-1]
    full_int_array -> 5:int64[2] | value=[1L,2L] dtype=dtype:int64
    tile -2 5 -> 6:float32[-1,-1]
    cf.yield 2 -1 6
    })"),
                          {.batch = 4});
  CHECK(inferred.typeOf("%3") == "float32[4, 3]");
  CHECK(inferred.typeOf("%4") == "float32[4, -1]");
}

/// The body adds a column unless `%5` ends the loop. `reader` is given the first argument as `%4`.
std::string growingLoop(const std::string& reader, const std::string& condition) {
  return sketchPir(R"(
    data -> 1:float32[2,1] | name='x'
    data -> 2:bool[1] | name='c'
    while 2 1 -> 3:float32[-1,-1]
    { -1:float32[-1,-1]
    )" + reader + R"(
    is_empty -1 -> 5:bool[]
    logical_not 5 -> 6:bool[]
    if 6 -> 7:float32[-1,-1]
    {
    pad -1 12 -> 8:float32[-1,-1] | paddings=[0,0,0,1]
    cf.yield 8
    }
    {
    cf.yield -1
    }
    )" + condition +
                   R"(
    cf.yield 9 7
    })");
}

TEST_CASE("a loop's body must take the shapes that its first iteration leaves", "[shapes]") {
  const std::string constant =
      "full -> 12:float32[1] | shape=dims:[1] value=0.0 dtype=dtype:float32\n";
  const auto reshaped = [&](const std::string& shape) {
    return constant + "full_int_array -> 10:int64[2] | dtype=dtype:int64 value=" + shape +
           "\nreshape -1 10 -> 4:float32[-1,-1]";
  };
  const std::string untilDone = "logical_not 5 -> 11:bool[]\nlogical_and 2 11 -> 9:bool[1]";
  const Inferred baked(growingLoop(reshaped("[2L,1L]"), untilDone));
  REQUIRE(baked.all.problems().size() == 1);
  CHECK_THAT(baked.all.problems()[0].message,
             Catch::Contains("float32[2, 2]") && Catch::Contains("second iteration"));
  CHECK(baked.typeOf("%3") == "float32[2, -1]");

  CHECK(Inferred(growingLoop(reshaped("[2L,-1L]"), untilDone)).all.problems().empty());
  // It may go on without having grown, or it never goes on.
  CHECK(Inferred(growingLoop(reshaped("[2L,1L]"), "assign 2 -> 9:bool[1]")).all.problems().empty());
  const std::string once = "full -> 9:bool[1] | shape=dims:[1] value=0.0 dtype=dtype:bool";
  CHECK(Inferred(growingLoop(reshaped("[2L,1L]"), once)).all.problems().empty());
}

TEST_CASE("a ProgramDesc's loop is held to its second iteration too", "[shapes]") {
  const Inferred inferred(overInput("float32[2,3]", R"(
    relu X=x -> Out=y
    while X=y Condition=c -> Out=y StepScopes=s | sub_block=#1
    block 0
    reshape2 X=y -> Out=a | shape=[6]
    concat X=y,x -> Out=y)"));
  REQUIRE(inferred.all.problems().size() == 1);
  CHECK_THAT(inferred.all.problems()[0].message, Catch::Contains("float32[4, 3]"));
}

TEST_CASE("a loop that yields another type fails where a kernel goes by the declared", "[shapes]") {
  const auto [reader, fails] = GENERATE(table<std::string, bool>({
      {"sin 3 -> 5:float64[2]", true},
      {"cast 3 -> 5:int32[2] | dtype=dtype:int32", true},
      {"cast 3 -> 5:float32[2] | dtype=dtype:float32", false},
      {"fetch 3 -> 5:float64[2] | name='y' col=0", false},
  }));
  const Inferred inferred(sketchPir(R"(
    data -> 1:float64[2] | name='x'
    data -> 2:bool[1] | name='c'
    while 2 1 -> 3:float64[2]
    { -1:float64[2]
    cast -1 -> 4:float32[2] | dtype=dtype:float32
    cf.yield 2 4
    }
    )" + reader));
  INFO(reader);
  CHECK(inferred.all.problems().size() == (fails ? 1 : 0));
}

TEST_CASE("nested loops that each need two passes are not run exponentially often", "[shapes]") {
  std::string ops;
  for (int depth = 0; depth < 60; ++depth) {
    ops += "relu X=x -> Out=y\nwhile X=y Condition=c -> Out=y StepScopes=s | sub_block=#" +
           std::to_string(depth + 1) + "\nblock " + std::to_string(depth) + "\n";
  }
  const Inferred inferred(overInput("float32[2,3]", ops + "concat X=y,x -> Out=y"));
  CHECK_FALSE(inferred["y"].bytes());
  CHECK(inferred.all.problems().empty());
}

}  // namespace
}  // namespace proglint::testing
