#include "load/load.h"

#include <cmath>

#include "load/desc/call_stack.h"
#include "load/desc/text_form.h"
#include "load/file_kind.h"
#include "support/files.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

using namespace std::string_literals;

std::string sampleText() { return readFile(toPath(sourcePath("testdata/samples/mlp.pbtxt"))); }

std::string sampleBinary() { return encodeTextForm(sampleText()).encoded; }

std::string replaceEvery(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// The stable name of why the bytes give no program.
std::string loadFailureOf(const std::string& bytes) {
  try {
    loadProgram(bytes);
  } catch (const LoadError& error) {
    return error.cause == LoadError::Cause::Limit ? "limit" : error.reason;
  }
  return "loads";
}

TEST_CASE("both spellings, a byte order mark and CRLF give the same program", "[load]") {
  const std::string text = sampleText();
  const std::string renamed =
      replaceEvery(replaceEvery(text, "LOD_TENSOR", "DENSE_TENSOR"), "lod_tensor", "dense_tensor");
  for (const std::string& variant : {renamed, "\xEF\xBB\xBF" + replaceEvery(text, "\n", "\r\n")}) {
    const Program program = loadProgram(variant);
    CHECK(program.format == Format::Pbtxt);
    CHECK(*program.encoded == sampleBinary());
  }
  CHECK(encodeTextForm(renamed).spelling == Spelling::Paddle3);
  CHECK(loadProgram("\xEF\xBB\xBF" + replaceEvery(sketchPir("relu 0"), "\n", "\r\n")).ops.size() ==
        1);
}

TEST_CASE("names resolve in the block itself, then breadth-first through parent and forward block",
          "[load]") {
  const Program program = loadProgram(sketch(R"(
      var a,b,c float32[1]
      block 0
      var b float32[1]
      block 0
      var b,c float32[1]
      block 1 2
      sum X=a,b,c,d,@EMPTY@ -> Out=a)"));
  const auto reads = program.ops.front().reads;
  CHECK(program[reads[0]].block.index() == 0);
  CHECK(program[reads[1]].block.index() == 1);
  CHECK(program[reads[2]].block.index() == 2);
  CHECK_FALSE(program[reads[3]].declared());
  CHECK_FALSE(reads[4]);
}

TEST_CASE("attributes keep their values, and the last of a name counts", "[load]") {
  const Program program =
      loadProgram(sketch("op -> | a=1 a=-2 b=[3L,-4L] c=0.5 d='x' e=['y','z'] f=true"));
  const Op& op = program.ops.front();
  CHECK(op.integer("a") == -2);
  CHECK(op.integers("b")[1] == -4);
  CHECK(op.real("c") == 0.5);
  CHECK(op.text("d") == "x");
  CHECK(op.texts("e")[1] == "z");
  CHECK(op.flag("f"));
  CHECK_FALSE(op.integer("d"));
}

TEST_CASE("packed numbers and fields in any order are read", "[load]") {
  // An attribute with packed ints [1, 2], then its type, then its name.
  const std::string attribute = "\x32\x02\x01\x02\x10\x03\x0A\x01k"s;
  const std::string op = "\x22\x09"s + attribute + "\x1A\x01t";
  const Program program = loadProgram("\x0A\x14\x08\x00\x10\x00\x22\x0E"s + op);
  CHECK(program.defects.empty());
  REQUIRE(program.ops.front().integers("k").size() == 2);
  CHECK(program.ops.front().integers("k")[1] == 2);
}

TEST_CASE("PIR ops get their dialect, slot names and labels", "[load]") {
  const std::string text = sketchPir(R"(
      p -> 1:float32[2,3] | w
      matmul 1 0 -> 2:null | limit=7.5)");
  const Program program = loadProgram(replaceEvery(text, R"("D":7.5)", R"("VD":"-INF")"));
  const Op& op = program.ops.back();
  CHECK(op.type == "pd_op.matmul");
  CHECK(program[op.firstInput("x")].label == "w");
  CHECK(formatType(program[op.firstInput("x")].type) == "float32[2, 3]");
  CHECK_FALSE(op.firstInput("y"));
  CHECK(program[op.writes[0]].type.kind == VarKind::Null);
  CHECK(std::isinf(op.real("limit").value_or(0)));
}

TEST_CASE("a PIR number may be written with a point", "[load]") {
  const Program program = loadProgram(sketchPir("data -> 1.0:float32[2.0]\nrelu 1"));
  CHECK(program.defects.empty());
  CHECK(formatType(program[program.ops.back().reads[0]].type) == "float32[2]");
}

TEST_CASE("the user's frame is the innermost one outside Paddle", "[load]") {
  const Program program = loadProgram(R"(blocks { idx: 0 parent_idx: -1 ops { type: "relu" attrs {
      name: "op_callstack" type: STRINGS
      strings: "  File \"train.py\", line 9, in <module>"
      strings: "  File \"C:\\work\\net.py\", line 41, in forward"
      strings: "  File \"C:\\py\\site-packages\\paddle\\nn\\layer.py\", line 7, in call" } } })");
  const auto frame = userFrameOf(program.ops.front());
  REQUIRE(frame);
  CHECK(frame->file == "C:\\work\\net.py");
  CHECK(frame->line == 41);
}

TEST_CASE("damage is named by its cause", "[load]") {
  const std::string binary = sampleBinary();
  CHECK(loadFailureOf(binary.substr(0, binary.size() / 2)) == "truncated");
  CHECK(loadFailureOf(replaceEvery(binary, "\n", "\r\n")) == "line-endings");
  CHECK(loadFailureOf(replaceEvery(binary, "\xFF", "\xEF\xBF\xBD")) == "saved-as-text");
  CHECK(loadFailureOf(binary + "\x07") == "malformed");
  CHECK(loadFailureOf(replaceEvery(sampleText(), "persistable", "persistible")) == "malformed");
  CHECK(loadFailureOf(sketchPir("relu 0").substr(0, 90)) == "truncated");
  CHECK(loadFailureOf(R"({"base_code":{"magic":"pir"},"program":{}})") == "malformed");
  CHECK(loadFailureOf(R"({"base_code":{"magic":"pir"},"program":)" + std::string(100'000, '[')) ==
        "limit");
}

TEST_CASE("other files are named for what they are", "[load]") {
  const auto [bytes, kind] = GENERATE(table<std::string, std::string>({
      {"", "empty"},
      {"\r\n", "empty"},
      {"\x80\x04\x95"s, "pickle"},
      {std::string(16, '\0') + "\x04\0\0\0\x08\x05\x10\x06"s, "weights"},
      {"\x08\x07\x12\x07pytorch", "onnx"},
      {"\x0A\x10\x0A\x01x\x12\x0BPlaceholder", "tensorflow"},
      {"<!DOCTYPE html>", "html"},
      {"PK\x03\x04", "archive"},
      {R"({"base_code": "USD", "rates": {}})", "json"},
      {"{ // block 0\n    var x", "printed-program"},
      {"\xFF\xFE\x62\0"s, "utf-16"},
      {"blocks are fun", "text"},
  }));
  CHECK(describe(identifyFile(bytes)).name == kind);
}

TEST_CASE("a cut at any byte is reported, never passed as a whole program", "[load]") {
  const std::string binary = sampleBinary();
  for (std::size_t size = 0; size < binary.size(); ++size) {
    INFO(size);
    REQUIRE(loadFailureOf(binary.substr(0, size)) != "loads");
  }
}

}  // namespace
}  // namespace proglint::testing
