#include "analysis/memory/resident/malloc_heap.h"

#include <random>
#include <vector>

#include "tests/testing/catch.h"

namespace proglint::testing {
namespace {

constexpr std::int64_t kHeapMiB = 1 << 20;

/// A heap whose threshold has been raised to `mebibytes`.
MallocHeap heapAfterFreeing(std::int64_t mebibytes, std::size_t busySlivers) {
  MallocHeap heap(busySlivers);
  heap.release(heap.allocate(mebibytes * kHeapMiB));
  return heap;
}

TEST_CASE("A mapped block goes back to the system, and raises the threshold", "[memory]") {
  MallocHeap heap = heapAfterFreeing(20, 0);
  CHECK(heap.residentBytes() == 0);
  heap.release(heap.allocate(20 * kHeapMiB));
  CHECK(heap.residentBytes() == 0);
  heap.release(heap.allocate(10 * kHeapMiB));
  CHECK(heap.residentBytes() == 10 * kHeapMiB);

  MallocHeap unraised = heapAfterFreeing(40, 0);
  unraised.release(unraised.allocate(10 * kHeapMiB));
  CHECK(unraised.residentBytes() == 0);
}

TEST_CASE("A hole takes a smaller aligned block, and not one of its own size", "[memory]") {
  MallocHeap heap = heapAfterFreeing(30, 8);
  heap.release(heap.allocate(10 * kHeapMiB));
  heap.allocate(10 * kHeapMiB);
  CHECK(heap.residentBytes() == 20 * kHeapMiB);
  heap.allocate(9 * kHeapMiB);
  CHECK(heap.residentBytes() == 20 * kHeapMiB);
}

TEST_CASE("Neighbouring holes merge once their sliver is free", "[memory]") {
  const auto afterTwoHoles = [](std::size_t busySlivers) {
    MallocHeap heap = heapAfterFreeing(30, busySlivers);
    const auto first = heap.allocate(10 * kHeapMiB);
    const auto second = heap.allocate(10 * kHeapMiB);
    heap.allocate(4 * kHeapMiB);
    heap.release(first);
    heap.release(second);
    heap.allocate(15 * kHeapMiB);
    return heap.residentBytes() / kHeapMiB;
  };
  CHECK(afterTwoHoles(2) == 24);
  CHECK(afterTwoHoles(3) == 39);
}

TEST_CASE("Blocks never overlap, and what is alive is resident", "[memory]") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  MallocHeap heap(3);
  std::vector<MallocHeap::Block> alive;
  for (int step = 0; step < 2000; ++step) {
    if (step % 500 == 100) heap.addScatteredHoles(40 * kHeapMiB);
    if (alive.size() > random() % 12) {
      std::swap(alive[random() % alive.size()], alive.back());
      heap.release(alive.back());
      alive.pop_back();
      continue;
    }
    const auto block = heap.allocate(static_cast<std::int64_t>(1 + random() % 40) * kHeapMiB);
    std::int64_t bytes = block.bytes;
    bool apart = true;
    for (const auto& other : alive) {
      bytes += other.bytes;
      apart = apart &&
              (block.offset < 0 || other.offset < 0 || block.offset >= other.offset + other.bytes ||
               other.offset >= block.offset + block.bytes);
    }
    REQUIRE((apart && heap.residentBytes() >= bytes));
    alive.push_back(block);
  }
}

}  // namespace
}  // namespace proglint::testing
