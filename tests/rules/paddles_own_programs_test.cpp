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
  const auto checked = [](const std::string& ops) {
    return checkedAs("m.json",
                     sketchPir(dataOp("1:float32[2]", "ids") + "p -> 2:float32[5,3] | w\n" + ops),
                     "dtype-conflict");
  };
  const std::string select = " -> 4:float32[2,3] | axis=0";
  CHECK(hasSubstring(checked("index_select 2 1" + select), "warning[dtype-conflict]"));
  CHECK(hasSubstring(checked("relu 1 -> 3:float32[2]\nindex_select 2 3" + select),
                     "error[dtype-conflict]"));
  // No feed suits both readers.
  CHECK(hasSubstring(checked("softmax 1 -> 3:float32[2] | axis=0\nindex_select 2 1" + select),
                     "error[dtype-conflict]"));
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
