#include "support/text.h"

#include <array>
#include <limits>

#include "support/checked.h"
#include "support/json_writer.h"
#include "support/stable_hash.h"
#include "support/suggest.h"
#include "testing/catch.h"

namespace proglint::testing {
namespace {

TEST_CASE("control characters and invalid UTF-8 are escaped, and other text is not", "[support]") {
  CHECK(printable("a\nb\x1b[2J") == R"(a\nb\x1b[2J)");
  CHECK(printable("\xFF\"\\") == R"(\xff"\)");
  CHECK(printable("\xE6\xA8\xA1\xE5\x9E\x8B") == "\xE6\xA8\xA1\xE5\x9E\x8B");
}

TEST_CASE("JSON strings stay valid whatever their bytes", "[support]") {
  std::string out;
  JsonWriter(out).beginObject().field("a\"", "\n\xFF").key("b").array(std::array{1, 2}).endObject();
  CHECK(out == R"({"a\"":"\n\ufffd","b":[1,2]})");
}

TEST_CASE("sizes are given in binary units", "[support]") {
  CHECK(formatBytes(1023) == "1023 B");
  CHECK(formatBytes(262144) == "256 KiB");
  CHECK(formatBytes(1610612736) == "1.5 GiB");
}

TEST_CASE("a near name is suggested and a far one is not", "[support]") {
  constexpr std::array<std::string_view, 2> kKnown{"relu", "softmax"};
  CHECK(closestName("rleu", kKnown) == "relu");
  CHECK_FALSE(closestName("conv", kKnown));
}

TEST_CASE("checked arithmetic refuses what overflows", "[support]") {
  constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();
  CHECK(checkedMultiply(kLargest / 2, 2) == kLargest - 1);
  CHECK_FALSE(checkedMultiply(kLargest / 2 + 1, 2));
  CHECK_FALSE(checkedAdd(kLargest, 1));
  CHECK_FALSE(checkedAdd(-kLargest, -2));
}

TEST_CASE("the stable hash is FNV-1a", "[support]") {
  // The published value for a single zero byte.
  CHECK(StableHash().add("").value() == 0xaf63bd4c8601b7dfU);
}

}  // namespace
}  // namespace proglint::testing
