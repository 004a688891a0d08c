// What Paddle's own layers and tests make, and its executor runs.

#include "support/contains.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

std::string dataOp(const std::string& result, const std::string& name) {
  return "data -> " + result + " | name='" + name +
         "' shape=dims:[2] dtype=dtype:float32 place=place\n";
}

std::string checkedAs(const std::string& file, const std::string& content, const char* rule) {
  TempFolder folder;
  return runCli({"check", folder.write(file, content), "--no-weights", "--select", rule}).out;
}

TEST_CASE("what only the predictor refuses is an error once there are parameters", "[rules]") {
  const std::string ops = GENERATE(dataOp("1:float32[2]", "x") + "relu 1 -> 2:float32[2]\n",
                                   dataOp("1:float32[2]", "x") + dataOp("2:float32[2]", "x") +
                                       "fetch 2 -> 3:float32[2] | name='y' col=0\n");
  CHECK(
      hasSubstring(checkedAs("m.json", sketchPir(ops), "bad-interface"), "warning[bad-interface]"));
  CHECK(
      hasSubstring(checkedAs("m.json", sketchPir("p -> 9:float32[2] | w\n" + ops), "bad-interface"),
                   "error[bad-interface]"));
}

TEST_CASE("a PIR input that is declared as floats may be fed indices", "[rules]") {
  const auto checked = [](const std::string& ids) {
    return checkedAs("m.json",
                     sketchPir(dataOp("1:float32[2]", "ids") + "p -> 2:float32[5,3] | w\n" +
                               "relu 1 -> 3:float32[2]\nembedding " + ids +
                               " 2 -> 4:float32[2,3] | padding_idx=-1L sparse=false"),
                     "dtype-conflict");
  };
  CHECK(hasSubstring(checked("1"), "warning[dtype-conflict]"));
  CHECK(hasSubstring(checked("3"), "error[dtype-conflict]"));
}

TEST_CASE("a declaration that Paddle gets wrong matters only if it misleads", "[rules]") {
  const auto checked = [](const std::string& type) {
    return checkedAs("m.json",
                     sketchPir(dataOp("1:float32[2]", "x") + "equal_all 1 1 -> 2:float32[]\n" +
                               "cast 2 -> 3:" + type + "[] | dtype=dtype:" + type),
                     "dtype-conflict");
  };
  CHECK_FALSE(hasSubstring(checked("bool"), "[dtype-conflict]"));
  CHECK(hasSubstring(checked("int32"), "error[dtype-conflict]"));
}

TEST_CASE("a data op does not overwrite what is fed", "[rules]") {
  const std::string program = sketch(
      "var x,y float32[2]\nfeed x 0\ndata -> out=x | name='x' shape=[2L] dtype=5 place=0\n"
      "relu X=x -> Out=y\nfetch y 0");
  CHECK(hasSubstring(checkedAs("m.pbtxt", program, "overwritten-value"), "0 errors, 0 warnings"));
}

}  // namespace
}  // namespace proglint::testing
