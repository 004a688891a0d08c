#include <nlohmann/json.hpp>

#include "support/contains.h"
#include "testing/catch.h"
#include "testing/folder_content.h"
#include "testing/paths.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"
#include "testing/spare_parameter.h"
#include "testing/weights_files.h"

namespace proglint::testing {
namespace {

TEST_CASE("an unused parameter goes with its record", "[fix]") {
  ExportWithSpareParameter model;
  model.folder.write("in/m.pdiparams", model.a + model.b + model.c);
  model.folder.write("in/m.pdiparams.info", "kept as it is");
  const FolderContent before = model.content();
  CHECK(model.fix({"--dry-run"}).json()["files"][0]["weights_bytes"]["after"] ==
        2 * model.a.size());
  REQUIRE(model.content() == before);

  FolderContent after = model.fixTo("out/n.pdmodel");
  CHECK(after["out/n.pdiparams"] == model.a + model.c);
  CHECK(after["out/n.pdiparams.info"] == "kept as it is");
  CHECK(after["in/m.pdiparams"] == before.at("in/m.pdiparams"));
  CHECK(model.isSound("out/n.pdmodel"));
  CHECK(model.fixTo("folder/").at("folder/m.pdiparams") == model.a + model.c);

  CHECK(model.fix({"--in-place"}).exitCode == 0);
  CHECK(contentOfFolder(model.folder.path("in")) == contentOfFolder(model.folder.path("folder")));
  CHECK(model.fix({"--in-place"}).json()["files"][0]["status"] == "unchanged");
}

TEST_CASE("a renamed parameter's record and its entry in the info file follow", "[fix]") {
  using namespace std::string_literals;
  const auto info = [](const std::string& key) { return "\x80\x02}(X"s + key + "}u."; };
  ExportWithSpareParameter model;
  model.folder.write("in/m.pdiparams", model.a + model.b + model.c);
  model.folder.write("in/m.pdiparams.info", info("\1\0\0\0a"s));
  FolderContent after = model.fixTo("out/m.pdmodel", {"--rename", "a=zz"});
  CHECK(after["out/m.pdiparams"] == model.c + model.a);
  CHECK(after["out/m.pdiparams.info"] == info("\2\0\0\0zz"s));

  model.folder.write("in/m.pdiparams.info", "some other pickle");
  model.checkRefuses({"--in-place", "--rename", "a=zz"}, "move it away");
  std::filesystem::remove(toPath(model.folder.path("in/m.pdiparams.info")));
  CHECK(!model.fixTo("out/m.pdmodel").contains("out/m.pdiparams.info"));
}

TEST_CASE("parameters stay when their records cannot be removed", "[fix]") {
  ExportWithSpareParameter model;
  const auto to = [&](const char* name) { return Lines{"-o", model.folder.path(name)}; };
  model.checkParameterStays(to("none/m.pdmodel"), "no weights were found");
  model.checkRefuses({"--in-place", "--rename", "a=z"}, "must be reordered");
  model.checkRefuses({"--in-place", "--weights", model.folder.path("absent")}, "no weights at");

  const std::string pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
  model.folder.write("in/m.pdiparams", pointer);
  model.checkParameterStays(to("lfs/m.pdmodel"), "the weights are a Git LFS pointer");
  CHECK(model.content()["lfs/m.pdiparams"] == pointer);

  model.folder.write("in/m.pdiparams", model.a + model.c);
  model.checkParameterStays(to("short/m.pdmodel"), "the weights do not match the program");
  model.checkRefuses({"--in-place", "--rename", "a=z"}, "do not match");
}

TEST_CASE("check calls a parameter fixable only if fix can remove it", "[fix]") {
  TempFolder folder;
  const auto isFixable = [&](const std::string& op, const std::string& weights) {
    folder.write("m.pdiparams", weights);
    const std::string path = folder.write(
        "m.pbtxt", sketch("var x,y float32[1]\nvar a,b float32[1] parameter\nfeed x 0\n" + op +
                          "\nfetch y 0"));
    const auto report = runCli({"check", path, "--select", "unused-parameter", "--format", "json"});
    return report.json()["files"][0]["diagnostics"].at(0)["fixable"].get<bool>();
  };
  const std::string record = floatRecord({1}, {1});
  CHECK(isFixable("elementwise_add X=x Y=a -> Out=y", record + record));
  CHECK_FALSE(isFixable("elementwise_add X=x Y=a -> Out=y", record));
  CHECK_FALSE(isFixable("sin X=x -> Out=y", record + record));
}

TEST_CASE("weights that another program uses are left alone", "[fix]") {
  ExportWithSpareParameter model;
  const std::string weights = model.a + model.b + model.c;
  model.folder.write("in/m.pdiparams", weights);
  const std::string sibling = model.folder.path("in/m.pbtxt");
  model.checkParameterStays({"-o", sibling},
                            model.folder.path(model.path) + " uses the same weights file");
  model.checkParameterStays({"--in-place"}, sibling + " uses the same weights file");
  CHECK(model.content()["in/m.pdiparams"] == weights);

  model.folder.write("other/m.pb", model.program);
  model.folder.write("other/m.pdiparams", weights);
  model.checkRefuses({"-o", model.folder.path("other/m.pdmodel")}, "choose another output");
  model.checkRefuses({"-o", model.folder.path("other/m.pb"), "--no-weights"}, "not its own");
}

TEST_CASE("only --in-place overwrites the input", "[fix]") {
  ExportWithSpareParameter model;
  model.folder.write("in/m.pdiparams", model.a + model.b + model.c);
  model.checkRefuses({}, "-o OUT");
  model.checkRefuses({"-o", model.folder.path("in/../in/m.pdmodel")}, "--in-place");
  model.checkRefuses({"-o", model.folder.path("in")}, "--in-place");
  model.checkRefuses({"-o", model.folder.path("in/m.pdiparams")}, "file name for weights");
  model.checkRefuses({"-o", model.folder.path("in/m.pdiparams/x.pdmodel")}, "cannot write");
}

TEST_CASE("Paddle 1.x's layouts keep their names", "[fix]") {
  ExportWithSpareParameter model("in/__model__");
  SECTION("one file a variable") {
    const FolderContent files{{"a", model.a}, {"b", model.b}, {"c", model.c}};
    for (const auto& [name, bytes] : files) model.folder.write("in/" + name, bytes);
    model.checkRefuses({"--in-place", "--rename", "a=../a"}, "name of a file");
    model.checkRefuses({"--in-place", "--rename", "a=__model__"}, "another file");
    model.fixTo("out/", {"--rename", "a=z"});
    FolderContent out = contentOfFolder(model.folder.path("out"));
    CHECK(out == FolderContent{{"__model__", out["__model__"]}, {"c", model.c}, {"z", model.a}});

    CHECK(model.fixTo("in/second.pb").at("in/b") == model.b);
    std::filesystem::remove(toPath(model.folder.path("in/second.pb")));
    CHECK(model.fix({"--in-place", "--rename", "a=z"}).exitCode == 0);
    CHECK(contentOfFolder(model.folder.path("in")) == out);
  }
  SECTION("one file for all") {
    model.folder.write("in/__params__", model.a + model.b + model.c);
    CHECK(model.fixTo("out/").at("out/__params__") == model.a + model.c);
  }
}

TEST_CASE("the smallest parameter stays if none is used, since Paddle needs one", "[fix]") {
  ExportWithSpareParameter model("in/m.pbtxt");
  model.folder.write(model.path, sketch("var x,y float32[1]\n var a float32[2] parameter\n"
                                        "var b float32[1] parameter\n"
                                        "feed x 0\n relu X=x -> Out=y\n fetch y 0"));
  model.folder.write("in/m.pdiparams", floatRecord({2}, {1, 2}) + model.b);
  CHECK(hasSubstring(model.fix({"--in-place"}).out, "an empty weights file"));
  CHECK(model.content()["in/m.pdiparams"] == model.b);
  CHECK(model.fix({"--in-place"}).json()["files"][0]["status"] == "unchanged");
}

TEST_CASE("an unused PIR parameter goes with its record", "[fix]") {
  ExportWithSpareParameter model("in/m.json");
  const std::string used =
      "p -> 2:float32[1] | a\n relu 2 -> 3:float32[1]\n"
      "fetch 3 -> 4:float32[1] | name='y' col=0";
  model.folder.write(model.path, sketchPir("p -> 1:float32[1] | b\n" + used));
  model.folder.write("in/m.pdiparams", model.a + model.b);
  FolderContent after = model.fixTo("out/");
  CHECK(after["out/m.json"] == sketchPir(used));
  CHECK(after["out/m.pdiparams"] == model.a);
}

}  // namespace
}  // namespace proglint::testing
