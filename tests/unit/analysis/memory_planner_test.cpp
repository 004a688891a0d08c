#include <algorithm>
#include <random>

#include "analysis/memory/overlap_index.h"
#include "analysis/memory/plan_validator.h"
#include "analysis/memory/planner.h"
#include "tests/testing/catch.h"

namespace proglint {
namespace {

bool aliveTogether(const Buffer& one, const Buffer& other) {
  return one.first <= other.last && other.first <= one.last;
}

bool anyTwoCollide(const std::vector<Buffer>& buffers, const Offsets& offsets) {
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const bool share = std::max(offsets[i], offsets[j]) <
                         std::min(offsets[i] + buffers[i].bytes, offsets[j] + buffers[j].bytes);
      if (share && aliveTogether(buffers[i], buffers[j])) return true;
    }
  }
  return false;
}

std::vector<Buffer> randomBuffers(std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto below = [&](std::uint32_t limit) {
    return static_cast<std::uint32_t>(random() % limit);
  };
  std::vector<Buffer> buffers(below(24));
  for (Buffer& buffer : buffers) {
    buffer.first = below(20);
    buffer.last = buffer.first + below(below(4) == 0 ? 20 : 3);
    buffer.bytes = below(50);
  }
  return buffers;
}

TEST_CASE("Random buffers get a valid, aligned plan that repeats", "[memory]") {
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    const auto buffers = randomBuffers(seed);
    const std::int64_t alignment = seed % 3 == 0 ? 16 : 1;
    const Plan plan = planArena(buffers, alignment);
    CHECK_FALSE(anyTwoCollide(buffers, plan.offsets));
    CHECK_FALSE(planFault(buffers, plan, alignment));
    CHECK(plan.bytes >= plan.lowerBound);
    CHECK(plan.offsets == planArena(buffers, alignment).offsets);
  }
}

TEST_CASE("The planner reaches the bound where greedy by size does not", "[memory]") {
  // Greedy puts both large ones at 0, and then has to stack the small ones above them: 20.
  const std::vector<Buffer> chain{{0, 1, 8}, {1, 2, 6}, {2, 3, 6}, {3, 4, 8}};
  const Plan plan = planArena(chain);
  CHECK(plan.lowerBound == 14);
  CHECK(plan.bytes == 14);
}

TEST_CASE("The planner takes many tensors that are all alive together", "[memory]") {
  constexpr std::uint32_t kCount = 8'000;
  std::vector<Buffer> nested;
  nested.reserve(kCount);
  for (std::uint32_t i = 0; i < kCount; ++i) nested.push_back({i, 2 * kCount - i, 1 + i % 2});
  const Plan plan = planArena(nested);
  CHECK(plan.bytes == 12'000);
  CHECK_FALSE(planFault(nested, plan));
}

TEST_CASE("The overlap index agrees with a look at every pair", "[memory]") {
  for (std::uint32_t seed = 0; seed < 30; ++seed) {
    auto buffers = randomBuffers(seed);
    std::ranges::sort(buffers, {}, &Buffer::first);
    OverlapIndex index(buffers);
    for (std::uint32_t own = 0; own < buffers.size(); ++own) {
      std::vector<std::uint32_t> expected;
      for (std::uint32_t other = 0; other < buffers.size(); ++other) {
        if (other != own && aliveTogether(buffers[own], buffers[other])) expected.push_back(other);
      }
      REQUIRE(std::ranges::is_permutation(index.overlapping(own), expected));
    }
  }
}

TEST_CASE("The validator refuses exactly the plans that are wrong", "[memory]") {
  const std::vector<Buffer> pair{{0, 1, 4}, {1, 2, 4}};
  CHECK_FALSE(planFault(pair, {{0, 4}, 8}));
  CHECK(planFault(pair, {{0, 3}, 8}) == "buffers 0 and 1 overlap at step 1");
  CHECK(planFault(pair, {{0, 4}, 7}) == "buffer 1 is outside the arena");
  CHECK(planFault(pair, {{-4, 4}, 8}) == "buffer 0 is outside the arena");
  CHECK(planFault(pair, {{0, 4}, 8}, 8) == "buffer 1 is not aligned");
  CHECK(planFault(pair, {{0}, 8}) == "not every buffer has an offset");

  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    const auto buffers = randomBuffers(seed);
    std::mt19937 random(seed);
    Plan scattered{Offsets(buffers.size()), 1050};
    for (std::int64_t& offset : scattered.offsets)
      offset = static_cast<std::int64_t>(random() % 1000);
    CHECK(planFault(buffers, scattered).has_value() == anyTwoCollide(buffers, scattered.offsets));
  }
}

}  // namespace
}  // namespace proglint
