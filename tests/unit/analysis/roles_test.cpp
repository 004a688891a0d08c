#include "semantics/roles.h"

#include "load/load.h"
#include "testing/catch.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

ProgramKind kindOfSketch(const std::string& ops) {
  const Program program =
      loadProgram(sketch("var x,y,g float32[2]\nvar w,lr float32[2] persistable\n" + ops));
  return Facts(program).get<Roles>().kind();
}

TEST_CASE("a role mask is named bit by bit", "[roles]") {
  using Names = std::vector<std::string_view>;
  CHECK(RoleMask{0}.names() == Names{"forward"});
  CHECK(RoleMask{256}.names() == Names{"forward", "loss"});
  CHECK(RoleMask{257}.names() == Names{"backward", "loss"});
  CHECK(RoleMask{18}.names() == Names{"optimize", "lr_sched"});
  CHECK(RoleMask{4096}.names() == Names{"not_specified"});
}

TEST_CASE("the kind of a program follows from its ops", "[roles]") {
  const std::string forward = "relu X=x -> Out=y\n";
  const std::string backward = "relu_grad Out=y Out@GRAD=x -> X@GRAD=g\n";
  const std::string update = "sgd Param=w Grad=g LearningRate=lr -> ParamOut=w\n";
  CHECK(kindOfSketch(forward) == ProgramKind::Inference);
  CHECK(kindOfSketch(forward + backward + update) == ProgramKind::Training);
  CHECK(kindOfSketch(forward + backward) == ProgramKind::Training);
  CHECK(kindOfSketch("feed x 0\n" + forward + backward + "fetch g 0") == ProgramKind::Inference);
  CHECK(kindOfSketch(backward) == ProgramKind::Partial);
  CHECK(kindOfSketch("fill_constant -> Out=x\nassign X=x -> Out=w") == ProgramKind::Startup);
}

TEST_CASE("pairs come from backward ops only", "[roles]") {
  const Program program = loadProgram(sketch(R"(
      var w,g float32[2]
      relu_grad Out=w -> X@GRAD=g | op_role=1 op_role_var=['w','g']
      send X=g -> | op_role=4 op_role_var=['w','g.block0'])"));
  Facts facts(program);
  const auto& pairs = facts.get<Roles>().pairs();
  REQUIRE(pairs.size() == 1);
  CHECK(program[pairs[0].parameter].name == "w");
  CHECK(program[pairs[0].gradient].name == "g");
}

}  // namespace
}  // namespace proglint::testing
