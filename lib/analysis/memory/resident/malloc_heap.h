#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <utility>

namespace proglint {

/// What glibc's malloc keeps resident for the large blocks of a process. Paddle's CPU allocator
/// passes each tensor to `posix_memalign`, aligned to a page.
///
/// A block above a threshold is mapped, and goes back to the system when it is freed. That raises
/// the threshold to its size, up to 32 MiB. Other blocks come from the heap, which does not
/// shrink, since small objects soon settle at its end. The aligning leaves a sliver after each
/// block, which small objects use for a while. Until they leave it, the block cannot merge with its
/// neighbour, and alone it is too small for another aligned block of its size.
class MallocHeap {
 public:
  struct Block {
    /// Negative if it is mapped.
    std::int64_t offset = -1;
    std::int64_t bytes = 0;
  };

  /// The slivers of the last `busySlivers` blocks are in use.
  explicit MallocHeap(std::size_t busySlivers) : busySlivers_(busySlivers) {}

  Block allocate(std::int64_t bytes);
  void release(Block block);
  /// Adds what many small objects leave behind: free memory in a few pieces that never merge.
  void addScatteredHoles(std::int64_t bytes);

  [[nodiscard]] std::int64_t residentBytes() const { return outside_ + end_ + spare_; }

 private:
  void addHole(std::int64_t offset, std::int64_t bytes);
  /// Gives its size.
  std::int64_t removeHole(std::int64_t offset);
  void mergeAt(std::int64_t boundary);

  std::size_t busySlivers_;
  std::int64_t threshold_ = std::int64_t{128} << 10U;
  /// Mapped blocks, and those too small to matter to the heap's shape.
  std::int64_t outside_ = 0;
  /// Where the last block or hole ends, and what is resident beyond that.
  std::int64_t end_ = 0;
  std::int64_t spare_ = 0;
  /// Sizes by offset, and pairs of size and offset.
  std::map<std::int64_t, std::int64_t> holes_;
  std::set<std::pair<std::int64_t, std::int64_t>> holesBySize_;
  /// The boundaries with a sliver in use, oldest first.
  std::deque<std::int64_t> slivers_;
};

}  // namespace proglint
