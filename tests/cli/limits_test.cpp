#include "ir/limits.h"

#include <fstream>
#include <thread>

#include "gate_fixtures.h"
#include "support/contains.h"
#include "testing/catch.h"

#ifndef _WIN32
#include <sys/stat.h>
#endif

namespace proglint::testing {
namespace {

using namespace std::string_literals;

std::string repeatedText(std::string_view part, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += part;
  return text;
}

/// "rule: message" of the only finding.
std::string onlyFinding(const CliResult& result) {
  const nlohmann::json findings = result.json()["files"][0]["diagnostics"];
  REQUIRE(findings.size() == 1);
  CHECK(result.exitCode == 1);
  return findings[0].value("rule", "") + ": " + findings[0].value("message", "");
}

std::string refusalOf(const std::string& program) {
  return onlyFinding(runCli({"check", "-", "--format", "json"}, program));
}

/// Block 0 with no parent, and then `content`, as a ProgramDesc's field.
std::string encodedTopBlock(const std::string& content = "") {
  const std::string body = "\x08\x00\x10\xFF\xFF\xFF\xFF\x0F"s + content;
  std::string field = "\n";
  std::size_t size = body.size();
  for (; size > 127; size /= 128) field += static_cast<char>(size % 128 + 128);
  return field + static_cast<char>(size) + body;
}

TEST_CASE("one block too many is refused", "[limits]") {
  CHECK(refusalOf(repeatedText(encodedTopBlock(), kMaxBlocks + 1)) ==
        "limit-exceeded: the program has more than 200000 blocks");
}

TEST_CASE("a dump with one op too many is refused before it is parsed", "[limits]") {
  // The brace that is left open would make it a corrupt program.
  const std::string dump = "blocks { idx: 0 " + repeatedText("ops {}", kMaxOps + 1);
  CHECK(refusalOf(dump) == "limit-exceeded: the program has more than 5000000 ops");
  CHECK(hasSubstring(runCli({"fix", "-", "--dry-run"}, dump).out, "error[limit-exceeded]"));
}

TEST_CASE("no reader follows the depth of its input", "[limits]") {
  constexpr std::size_t kDepth = 200'000;
  const std::string pir = R"({"base_code":{"magic":"pir"},"program":)";
  CHECK(refusalOf(pir + repeatedText("[", kDepth)).starts_with("limit-exceeded"));
  // Field 15 as a group that opens another.
  CHECK(refusalOf(encodedTopBlock(repeatedText("\x7B", kDepth))).starts_with("corrupt-program"));
  CHECK(refusalOf("blocks { idx: 0 " + repeatedText("ops { ", kDepth))
            .starts_with("corrupt-program"));

  GateProject project;
  project.write("m.pb", soundExport());
  for (const char* flag : {"--config", "--baseline"}) {
    const std::string opening = flag == "--config"s ? "ignore = " : R"({"version":1,"findings":)";
    project.write("deep", opening + repeatedText("[", kDepth) + repeatedText("]", kDepth) + "}");
    const CliResult result = runCheck({"m.pb", flag, "deep"});
    CHECK(result.exitCode == 2);
    CHECK(hasSubstring(result.err, "deep"));
  }
}

TEST_CASE("a length that the file cannot hold is not believed", "[limits]") {
  for (const auto& length :
       {"\xFF\xFF\xFF\xFF\x07"s, "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x01"s}) {
    CHECK(refusalOf(encodedTopBlock("\x22" + length)).starts_with("corrupt-program"));
    CHECK(refusalOf(encodedTopBlock() + "\n" + length).starts_with("corrupt-program"));
  }
}

#ifndef _WIN32

CliResult throughPipe(const char* pipe, const std::string& content,
                      const std::vector<std::string>& command) {
  std::thread writer([&] { std::ofstream(pipe) << content; });
  CliResult result = runCli(command);
  writer.join();
  return result;
}

TEST_CASE("a file past the size limit is refused by its size", "[limits]") {
  GateProject project;
  project.write("huge.pb", encodedTopBlock());
  std::filesystem::resize_file("huge.pb", kMaxFileBytes + 1);
  CHECK(onlyFinding(runCheck({"huge.pb"})) ==
        "limit-exceeded: the program has more than 2147483647 bytes");
}

TEST_CASE("a pipe is read like a file, and passed over in a folder", "[limits]") {
  GateProject project;
  REQUIRE(mkfifo("pipe.pbtxt", S_IRUSR | S_IWUSR) == 0);
  const CliResult result = throughPipe("pipe.pbtxt", wastefulExport(),
                                       {"check", "--no-listing", "--format", "json", "pipe.pbtxt"});
  CHECK(gateFindings(result) == Lines{"pipe.pbtxt warning unused-input"});
  project.write("m.pb", soundExport());
  CHECK(checkedPaths(runCheck({"."})) == Lines{"m.pb"});
}

TEST_CASE("nothing reads a pipe twice", "[limits]") {
  GateProject project;
  REQUIRE(mkfifo("pipe", S_IRUSR | S_IWUSR) == 0);
  const std::string pir = sketchPir("data -> 1:float32[2] | name='x'");
  const auto summary = throughPipe("pipe", pir, {"summary", "pipe", "--format", "json"}).json();
  CHECK(summary["files"][0]["bytes"]["declarations"] > 0);

  for (const char* name : {"a.pb", "b.pb"}) project.write(name, soundExport());
  CHECK(gateFindings(
            throughPipe("pipe", wastefulExport(),
                        {"check", "a.pb", "b.pb", "--interface", "pipe", "--format", "json"})) ==
        Lines{"a.pb error interface-changed", "b.pb error interface-changed"});
}

TEST_CASE("a device that never ends gets a message wherever a file is taken", "[limits]") {
  GateProject project;
  project.write("m.pb", soundExport());
  CHECK(onlyFinding(runCheck({"/dev/zero"})).starts_with("wrong-file-kind"));
  for (const char* flag : {"--config", "--target", "--interface", "--weights"}) {
    const CliResult result = runCheck({"m.pb", flag, "/dev/zero"});
    CHECK(result.exitCode == 2);
    CHECK(hasSubstring(result.err, "/dev/zero"));
  }
}

TEST_CASE("a path that cannot be opened is named, and the others are checked", "[limits]") {
  GateProject project;
  project.write("m.pb", soundExport());
  // Unlike a file without permissions, this stops root too.
  std::filesystem::create_symlink("loop.pb", "loop.pb");
  const CliResult result = runCheck({"loop.pb", "m.pb"});
  CHECK(result.exitCode == 2);
  CHECK(hasSubstring(result.err, "cannot read loop.pb"));
  CHECK(checkedPaths(result) == Lines{"m.pb"});
}

#endif

#ifdef __linux__

TEST_CASE("a file that ends before its size gets a message", "[limits]") {
  // A file of sysfs claims a page and holds a line, just as one that shrank after it was opened.
  const std::string path = "/sys/devices/system/cpu/online";
  if (!std::filesystem::exists(path)) return;
  const CliResult result = runCheck({path});
  CHECK(result.exitCode == 2);
  CHECK(result.err == "proglint: cannot read " + path + ": it shrank while it was being read\n");
}

#endif

}  // namespace
}  // namespace proglint::testing
