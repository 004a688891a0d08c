#include "support/word_index.h"

#include <string_view>
#include <vector>

#include "support/indented_rows.h"
#include "testing/catch.h"

namespace proglint::testing {
namespace {

constexpr std::string_view kNumberTable = R"(# one
one three
  five seven

two three
seven)";

/// Each word of the table, with the number of its row.
struct NumbersByRow {
  static constexpr void list(auto add) {
    int number = 0;
    forEachIndentedRow(kNumberTable, [&](std::string_view row) {
      forEachWord(row, [&](std::string_view word) { add(word, number); });
      ++number;
    });
  }
};

std::vector<int> rowsWith(std::string_view word) {
  std::vector<int> rows;
  WordIndex<int>::of<NumbersByRow>().forEach(WordKey(word), [&](int row) { rows.push_back(row); });
  return rows;
}

TEST_CASE("an index gives every value of a word, in the order of its table") {
  CHECK(rowsWith("one") == std::vector{0});
  CHECK(rowsWith("three") == std::vector{0, 1});
  CHECK(rowsWith("five") == std::vector{0});
  CHECK(rowsWith("seven") == std::vector{0, 2});
  CHECK(*WordIndex<int>::of<NumbersByRow>().find(WordKey("seven")) == 0);
}

TEST_CASE("an index has nothing for other words") {
  for (const char* word : {"", "#", "on", "ones", "one three", "three\n"}) {
    INFO(word);
    CHECK(rowsWith(word).empty());
    CHECK(WordIndex<int>::of<NumbersByRow>().find(WordKey(word)) == nullptr);
  }
}

}  // namespace
}  // namespace proglint::testing
