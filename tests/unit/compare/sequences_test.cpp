#include "compare/sequences.h"

#include <algorithm>
#include <random>

#include "testing/catch.h"

namespace proglint::testing {
namespace {

using KeyList = std::vector<std::uint64_t>;

std::size_t commonLengthByTable(const KeyList& before, const KeyList& after) {
  std::vector<std::size_t> row(after.size() + 1);
  for (const std::uint64_t key : before) {
    const auto above = row;
    for (std::size_t y = 0; y < after.size(); ++y) {
      row[y + 1] = key == after[y] ? above[y] + 1 : std::max(above[y + 1], row[y]);
    }
  }
  return row.back();
}

bool isCommonTo(const std::vector<IndexPair>& pairs, const KeyList& before, const KeyList& after) {
  const auto falls = [](IndexPair one, IndexPair next) {
    return next.first <= one.first || next.second <= one.second;
  };
  return std::ranges::adjacent_find(pairs, falls) == pairs.end() &&
         std::ranges::all_of(
             pairs, [&](IndexPair pair) { return before.at(pair.first) == after.at(pair.second); });
}

KeyList randomKeys(std::mt19937& random, std::size_t count) {
  KeyList keys(count);
  for (std::uint64_t& key : keys) key = random() % 5;
  return keys;
}

TEST_CASE("a common subsequence of short sequences is a longest one", "[diff]") {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (int round = 0; round < 300; ++round) {
    const KeyList before = randomKeys(random, random() % 40);
    const KeyList after = randomKeys(random, random() % 40);
    const auto pairs = commonSubsequence(before, after);
    CHECK(isCommonTo(pairs, before, after));
    CHECK(pairs.size() == commonLengthByTable(before, after));
  }
}

TEST_CASE("many scattered edits lose nothing, and unrelated sequences stay valid", "[diff]") {
  std::mt19937 random(2);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const KeyList before = randomKeys(random, 5000);
  KeyList after;
  for (std::size_t index = 0; index < before.size(); ++index) {
    if (index % 10 != 0) after.push_back(before[index]);
  }
  CHECK(commonSubsequence(before, after).size() >= after.size() - 8);
  const KeyList other = randomKeys(random, 1000);
  CHECK(isCommonTo(commonSubsequence(before, other), before, other));
}

TEST_CASE("a rising run leaves out what was moved", "[diff]") {
  const std::vector<IndexPair> pairs{{0, 4}, {1, 0}, {2, 1}, {3, 5}, {4, 2}, {5, 3}};
  CHECK(longestRisingRun(pairs) == std::vector<IndexPair>{{1, 0}, {2, 1}, {4, 2}, {5, 3}});
  CHECK(longestRisingRun({}).empty());
}

}  // namespace
}  // namespace proglint::testing
