#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "load/file_kind.h"
#include "testing/spare_parameter.h"

namespace proglint::testing {
namespace {

namespace fs = std::filesystem;

struct WholeExport : ExportWithSpareParameter {
  WholeExport() { folder.write("in/m.pdiparams", a + b + c); }

  [[nodiscard]] Lines to(const std::string& out, Lines flags = {}) const {
    flags.insert(flags.end(), {"-o", folder.path(out)});
    return flags;
  }

  [[nodiscard]] Lines namesIn(const std::string& name) const {
    Lines names;
    for (const auto& file : contentOfFolder(folder.path(name))) names.push_back(file.first);
    return names;
  }
};

TEST_CASE("fix refuses a name under which Paddle cannot read the format", "[fix]") {
  WholeExport model;
  model.checkRefuses(model.to("new/n.json"), "n.pdmodel");
  for (const char* name : {"new/n.pdmodel", "new/n.json", "new/__model__"}) {
    model.checkRefuses(model.to(name, {"--to", "pbtxt"}), "text form");
  }
  model.checkRefuses({"--in-place", "--to", "pbtxt"}, "m.pbtxt");
  CHECK(!fs::exists(toPath(model.folder.path("new"))));
  CHECK(model.fixTo("text/", {"--to", "pbtxt"}).contains("text/m.pbtxt"));

  ExportWithSpareParameter pir("m.json");
  pir.folder.write(pir.path, sketchPir("p -> 1:float32[1] | a"));
  for (const char* name : {"n.pb", "n.pbtxt", "__model__", "n.txt"}) {
    pir.checkRefuses({"-o", pir.folder.path(name)}, "the result is PIR");
  }
  CHECK(pir.fixTo("v1.0").contains("v1.0.json"));
}

TEST_CASE("check gives an error for a name under which Paddle cannot read the format", "[fix]") {
  WholeExport model;
  const auto isMisnamed = [&](const std::string& name, const std::string& bytes, Lines flags = {}) {
    flags.insert(flags.begin(), {"check", model.folder.write(name, bytes), "--format", "json"});
    const CliResult result = runCli(flags);
    return result.exitCode == 1 && hasSubstring(result.out, "misnamed-program");
  };
  const std::string pir = sketchPir("p -> 1:float32[1] | a");
  const std::string text = printTextForm(model.program, Spelling::Paddle2);
  for (const char* name : {"n.pdmodel", "__model__", "n.pb"}) CHECK(isMisnamed(name, pir));
  for (const char* name : {"n.pdmodel", "__model__", "n.json"}) CHECK(isMisnamed(name, text));
  CHECK(isMisnamed("n.json", model.program));
  CHECK(!isMisnamed("n.json", model.program, {"--paddle", "2.6"}));
  CHECK(!isMisnamed("n.pbtxt", model.program));
  CHECK(!isMisnamed("n.json", pir));
  CHECK(!isMisnamed("n.json.bak", pir));
  CHECK(!isMisnamed("main_program", text));

  model.folder.write(model.path, text);
  CHECK(model.fix({"--in-place", "--to", "protobuf"}).exitCode == 0);
  CHECK(runCli({"check", model.folder.path(model.path)}).exitCode == 0);
}

TEST_CASE("a prefix gets the files that Paddle loads by it", "[fix]") {
  WholeExport model;
  for (const char* prefix : {"out/yolo_v1.0", "out/yolo_v1.5", "out/model"}) model.fixTo(prefix);
  CHECK(model.namesIn("out") == Lines{"model.pdiparams", "model.pdmodel", "yolo_v1.0.pdiparams",
                                      "yolo_v1.0.pdmodel", "yolo_v1.5.pdiparams",
                                      "yolo_v1.5.pdmodel"});
  model.checkRefuses(model.to("in/m"), "--in-place");
  CHECK(model.fixTo("new/.").contains("new/m.pdmodel"));
  const std::string fixed = model.content()["out/model.pdmodel"];

  ExportWithSpareParameter old("in/__model__");
  old.folder.write("in/a", old.a);
  old.folder.write("in/c", old.c);
  old.checkRefuses({"-o", old.folder.path("out/model")}, "in one file");
  old.folder.write("in/b", old.b);
  CHECK(old.fixTo("out/model", {"--rename", "a=z"}).at("out/model.pdiparams") == old.c + old.a);

  ExportWithSpareParameter text("m.pbtxt");
  text.folder.write(text.path, printTextForm(fixed, Spelling::Paddle2));
  CHECK(identifyFile(text.fixTo("out/n").at("out/n.pdmodel")) == FileKind::ProgramDesc);
}

TEST_CASE("sidecars come along, and replace only those of the model that is replaced", "[fix]") {
  WholeExport model;
  model.folder.write("in/inference.yml", "first");
  model.folder.write("in/deploy.yaml", "model: m.pdmodel # m.pdmodel\r\nparams: 'm.pdiparams'");
  FolderContent after = model.fixTo("out/v1");
  CHECK(after["out/inference.yml"] == "first");
  CHECK(after["out/deploy.yaml"] == "model: v1.pdmodel # m.pdmodel\r\nparams: v1.pdiparams");

  model.folder.write("in/inference.yml", "second");
  CHECK(model.fixTo("out/v1").at("out/inference.yml") == "second");
  model.folder.write("in/inference.yml", "third");
  CHECK(model.fixTo("out/v2").at("out/inference.yml") == "second");
  model.checkRefuses(model.to("out/inference"), "a folder of its own");
  CHECK(hasSubstring(model.fixTo("in/v3").at("in/deploy.yaml"), "model: m.pdmodel"));
}

TEST_CASE("a renamed input is renamed in a sidecar, or the rename is refused", "[fix]") {
  const auto yaml = [](const std::string& name) {
    return "Hpi:\r\n  trt_dynamic_shapes: &id\r\n    " + name + ":\r\n    - [1]\r\n" +
           "  dynamic_shapes: {" + name + ": [1]}\r\n  x: 1\r\nlabels:\r\n- x\r\n";
  };
  WholeExport model;
  model.folder.write("in/inference.yml", yaml("x"));
  CHECK(model.fixTo("out/", {"--rename", "x=on"}).at("out/inference.yml") == yaml("\"on\""));
  CHECK(model.fix({"--in-place", "--rename", "x=image"}).exitCode == 0);
  CHECK(model.content()["in/inference.yml"] == yaml("image"));

  model.folder.write("in/serving_server_conf.prototxt", "fetch_var {\n  name: \"y\"\n}");
  model.checkRefuses({"--in-place", "--rename", "y=z"}, "the name `y`");
  model.folder.write("triton/config.pbtxt", "input [ { name: \"image\" } ]");
  model.checkRefuses(model.to("triton/1/", {"--rename", "image=x"}), "the name `image`");
}

TEST_CASE("a parameter is not renamed away from the files that hold it by name", "[fix]") {
  WholeExport model;
  model.folder.write("in/m.pdiparams.info", "names");
  model.checkRefuses({"--in-place", "--no-weights", "--rename", "a=aa"}, "m.pdiparams.info");

  ExportWithSpareParameter old("in/__model__");
  old.folder.write("in/a", old.a);
  old.checkRefuses({"--in-place", "--no-weights", "--rename", "a=aa"}, "by name");
}

TEST_CASE("a text program keeps its header, and is not stripped of comments in place", "[fix]") {
  ExportWithSpareParameter model("m.pbtxt");
  const std::string text = printTextForm(model.program, Spelling::Paddle2);
  model.folder.write(model.path, "# Licence\n" + text + "  # a remark\n");
  model.checkRefuses({"--in-place"}, "would lose its comments");
  model.folder.write(model.path, "# Licence\n" + text);
  model.checkRefuses({"--in-place", "--to", "protobuf"}, "from line 1");
  CHECK(model.fix({"--in-place", "--rename", "x=in#put"}).exitCode == 0);
  CHECK(model.fix({"--in-place", "--rename", "y=z"}).exitCode == 0);
  CHECK(model.content()["m.pbtxt"].starts_with("# Licence\nblocks {"));
}

#ifndef _WIN32
TEST_CASE("each file that fix writes has the permissions of its origin", "[fix]") {
  WholeExport model;
  model.folder.write("in/m.pdiparams.info", "info");
  model.folder.write("in/inference.yml", "config");
  const std::map<std::string, unsigned> modes{{"", 0700},
                                              {"m.pdmodel", 0640},
                                              {"m.pdiparams", 0600},
                                              {"m.pdiparams.info", 0400},
                                              {"inference.yml", 0664}};
  for (const auto& [name, mode] : modes) {
    fs::permissions(model.folder.path("in/" + name), static_cast<fs::perms>(mode));
  }
  model.fixTo("out/");
  CHECK(model.fix({"--in-place"}).exitCode == 0);
  for (const auto& [name, mode] : modes) {
    for (const char* folder : {"in/", "out/"}) {
      INFO(folder + name);
      CHECK(fs::status(model.folder.path(folder + name)).permissions() ==
            static_cast<fs::perms>(mode));
    }
  }
}

TEST_CASE("fixing a linked model in place leaves what the links lead to", "[fix]") {
  ExportWithSpareParameter model;
  const std::string weights = model.a + model.b + model.c;
  fs::rename(model.folder.path(model.path), model.folder.path("blob1"));
  model.folder.write("blob2", weights);
  fs::create_symlink("../blob1", model.folder.path(model.path));
  fs::create_symlink("../blob2", model.folder.path("in/m.pdiparams"));
  CHECK(hasSubstring(model.fix({"--in-place"}).out, "links were replaced by files"));
  FolderContent after = model.content();
  CHECK(after["blob1"] == model.program);
  CHECK(after["blob2"] == weights);
  CHECK(after["in/m.pdiparams"] == model.a + model.c);
  CHECK(model.isSound(model.path));
}

TEST_CASE("weights that a neighbour links to stay as they are", "[fix]") {
  WholeExport model;
  const std::string other = model.folder.write("in/other.pdmodel", model.program);
  fs::create_symlink("m.pdiparams", model.folder.path("in/other.pdiparams"));
  model.checkParameterStays({"--in-place"}, other + " uses the same weights file");
}
#endif

}  // namespace
}  // namespace proglint::testing
