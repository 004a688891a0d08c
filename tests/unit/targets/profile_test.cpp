#include "targets/profile.h"

#include <algorithm>

#include "support/text.h"
#include "targets/profiles.h"
#include "testing/catch.h"

namespace proglint::testing {
namespace {

TEST_CASE("a profile finds whole keys only", "[targets]") {
  const Profile profile(
      "# heading\nop\tconv2d\tarm x86\nop\tconv2d_transpose\nop-version\top\t12\n");
  CHECK(profile.find("op", "conv2d") == "arm x86");
  CHECK(profile.find("op", "conv2d_transpose") == "");
  CHECK(profile.words("op", "conv2d_transpose").empty());
  CHECK(profile.says("op", "conv2d", "x86"));
  CHECK_FALSE(profile.says("op", "conv2d", "x8"));
  CHECK(profile.number("op-version", "op") == 12);
  for (const std::string_view absent : {"", "conv", "conv2d\tarm x86", "conv2d_transpose\n", "z"}) {
    CHECK_FALSE(profile.find("op", absent));
  }
  CHECK_FALSE(Profile().find("op", "relu"));
  CHECK(Profile("op\trelu").find("op", "relu") == "");
}

TEST_CASE("every line of every profile can be found", "[targets]") {
  for (const profiles::File& file : profiles::all()) {
    const Profile profile(file.content);
    const auto isLost = [&](std::string_view line) {
      const auto fields = split(line, '\t');
      return fields.size() > 1 &&
             profile.find(fields[0], fields[1]) != (fields.size() > 2 ? fields[2] : "");
    };
    INFO(file.name);
    CHECK(std::ranges::count_if(split(file.content, '\n'), isLost) == 0);
    CHECK(profile.find("about", "release"));
  }
}

}  // namespace
}  // namespace proglint::testing
