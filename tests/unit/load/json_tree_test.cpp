#include "load/pir/json_tree.h"

#include <array>
#include <nlohmann/json.hpp>
#include <random>

#include "load/load_error.h"
#include "testing/catch.h"

namespace proglint::testing {
namespace {

/// Few keys and values, so that whole values repeat and others differ only at their end.
// NOLINTNEXTLINE(misc-no-recursion)
nlohmann::json repetitiveJson(std::mt19937& random, int depth) {
  constexpr std::array kKeys{"A", "AT", "TT", "D"};
  constexpr std::array kTexts{"", "]", "\"}", "[1,2]"};
  const auto choice = random() % (depth == 0 ? 2 : 6);
  if (choice == 0) return random() % 2;
  if (choice == 1) return kTexts.at(random() % kTexts.size());
  auto value = choice < 4 ? nlohmann::json::array() : nlohmann::json::object();
  for (auto count = random() % 4; count > 0; --count) {
    auto& child = value.is_array() ? value[value.size()] : value[kKeys.at(random() % kKeys.size())];
    child = repetitiveJson(random, depth - 1);
  }
  return value;
}

// NOLINTNEXTLINE(misc-no-recursion)
bool sameJson(const JsonNode& node, const nlohmann::json& expected) {
  using enum JsonNode::Kind;
  if (expected.is_string()) return node.is(String) && node.text() == expected.get<std::string>();
  if (expected.is_number()) return node.is(Integer) && node.integer() == expected;
  bool same = expected.is_array() ? node.is(Array) && node.elements().size() == expected.size()
                                  : node.is(Object);
  if (expected.is_array()) {
    for (std::size_t i = 0; i < expected.size(); ++i)
      same = same && sameJson(node.at(i), expected[i]);
    return same;
  }
  for (const char* key : {"A", "AT", "TT", "D"}) {
    same =
        same && (expected.contains(key) ? sameJson(node[key], expected[key]) : node[key].is(Null));
  }
  return same;
}

TEST_CASE("a tree with repeated values equals nlohmann_json's own", "[load]") {
  for (std::uint32_t seed = 0; seed < 30; ++seed) {
    std::mt19937 random(seed);
    auto expected = nlohmann::json::array();
    for (int i = 0; i < 60; ++i) expected.push_back(repetitiveJson(random, 4));
    const std::string text = expected.dump(seed % 2 == 0 ? -1 : 1);
    INFO(text);
    Arena arena;
    CHECK(sameJson(parseJsonTree(text, arena, arena), expected));
  }
}

TEST_CASE("damage after a repeated value is found at its own byte", "[load]") {
  const auto failure = [](const std::string& text) {
    try {
      Arena arena;
      parseJsonTree(text, arena, arena);
    } catch (const LoadError& error) {
      return error.reason + " at " + std::to_string(error.byteOffset.value_or(-1));
    }
    return std::string("none");
  };
  const std::string start = R"([{"A":[1,2,3]},{"A":[1,2,3]},{"A":[1,2,)";
  CHECK(failure(start + "3]}]") == "none");
  CHECK(failure(start + "3") == "truncated at " + std::to_string(start.size() + 1));
  CHECK(failure(start + "?]}]") == "malformed at " + std::to_string(start.size() + 1));
}

// Paddle reads PIR with nlohmann_json.
TEST_CASE("text is JSON exactly if nlohmann_json takes it", "[load]") {
  const std::string text =
      GENERATE("[1,]", "[01]", "[1.]", "[-]", "[+1]", "[1e309]", "[9e308]", "[1e-400]", "[1E+2]",
               "[-0]", "[NaN]", "[tru]", "[1] x", "[1] \n", "", "\xEF\xBB\xBF[1]", "[1/**/]",
               "['a']", "{1:2}", R"(["\udc00"])", R"(["\ud800"])", R"(["\ud83d\ude00"])",
               R"(["\ud7ff\u0000"])", R"(["\x"])", "[\"\t\"]", "[\"\xFF\"]", "[\"\xC0\x80\"]",
               "[\"\xED\xA0\x80\"]", "[\"\xE6\xA8\xA1\"]", "[\"\xF0");
  CAPTURE(text);
  Arena arena;
  if (nlohmann::json::accept(text)) {
    CHECK(parseJsonTree(text, arena, arena).elements().size() == 1);
  } else {
    CHECK_THROWS_AS(parseJsonTree(text, arena, arena), LoadError);
  }
}

TEST_CASE("a number has the value that nlohmann_json gives it", "[load]") {
  const std::string text =
      GENERATE("0.1", "9.999999747378752e-06", "-3.0", "1e2", "4.9e-324", "1.7976931348623157e308",
               "-9223372036854775808", "9223372036854775807", "123456789012345678901234567890");
  Arena arena;
  CHECK(parseJsonTree(text, arena, arena).real() == nlohmann::json::parse(text).get<double>());
}

}  // namespace
}  // namespace proglint::testing
