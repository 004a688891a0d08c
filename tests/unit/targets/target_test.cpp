#include "targets/target.h"

#include "support/contains.h"
#include "support/usage_error.h"
#include "testing/catch.h"
#include "testing/paths.h"

namespace proglint::testing {
namespace {

std::string refusalOfTarget(const std::string& text) {
  try {
    parseTarget(text);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "";
}

TEST_CASE("a target is named by its first two numbers and has a default device", "[targets]") {
  CHECK(parseTarget("paddle@3.3.1").label == "paddle@3.3");
  CHECK(parseTarget("paddle@2.6").device == "cpu");
  CHECK(parseTarget("paddle@2.6.2:gpu").label == "paddle@2.6:gpu");
  CHECK(parseTarget("paddlelite@2.13rc0").device == "arm");
  CHECK(parseTarget("openvino@2026.5").device.empty());
}

TEST_CASE("an unknown target is refused with the known ones", "[targets]") {
  for (const char* text : {"", "@", "paddle@", "paddle@3", "paddle@3.30", "paddle@3.3x",
                           "paddle@99999999999.0", "tensorrt@8.6", "no/such/list.txt", "."}) {
    INFO(text);
    CHECK(hasSubstring(refusalOfTarget(text), "`paddle2onnx@1.3`"));
  }
  CHECK(hasSubstring(refusalOfTarget("paddle@2.6:arm"), "has `cpu`, `gpu` and `plain`"));
  CHECK(hasSubstring(refusalOfTarget("paddle@2.6:"), "unknown device"));
  CHECK(hasSubstring(refusalOfTarget("openvino@2026.5:gpu"), "takes no device"));
}

TEST_CASE("other releases come nearest first, on the same device", "[targets]") {
  const Target target = parseTarget("paddle@3.0:gpu");
  CHECK(newerReleases(target).front().label == "paddle@3.1");
  CHECK(olderReleases(target).front().label == "paddle@2.6");
  CHECK(olderReleases(target).front().device == "gpu");
  CHECK(newerReleases(parseTarget("openvino@2026.5")).empty());
}

TEST_CASE("a list of ops may have comments, blanks, CRLF and a byte order mark", "[targets]") {
  TempFolder folder;
  const Target list = parseTarget(
      folder.write("ops@v2.txt", "\xEF\xBB\xBFrelu\r\n\r\n# tanh\r\n  conv2d\t# ours\r\nrelu"));
  CHECK(list.isOpList());
  CHECK(list.profile.find("op", "relu"));
  CHECK(list.profile.find("op", "conv2d"));
  CHECK_FALSE(list.profile.find("op", "tanh"));
}

TEST_CASE("a file that is no list of ops is refused with the cause", "[targets]") {
  TempFolder folder;
  CHECK(hasSubstring(refusalOfTarget(folder.write("a", "relu\nconv2d, tanh\n")), "a, line 2"));
  CHECK(hasSubstring(refusalOfTarget(folder.write("b", "# nothing\n")), "is empty"));
  const std::string large((1U << 20U) + 1, '\n');
  CHECK(hasSubstring(refusalOfTarget(folder.write("c", large)), "at most 1 MiB"));
}

}  // namespace
}  // namespace proglint::testing
