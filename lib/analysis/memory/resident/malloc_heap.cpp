#include "analysis/memory/resident/malloc_heap.h"

#include <algorithm>
#include <iterator>

#include "support/contains.h"

namespace proglint {
namespace {

constexpr std::int64_t kPageBytes = 4096;
constexpr std::int64_t kLargestThreshold = std::int64_t{32} << 20U;
constexpr std::int64_t kSmallestLargeBlock = std::int64_t{2} << 20U;
constexpr std::int64_t kScatteredPieces = 4;

}  // namespace

MallocHeap::Block MallocHeap::allocate(std::int64_t bytes) {
  const std::int64_t asked = bytes + kPageBytes;
  const auto fitting = holesBySize_.lower_bound({asked, 0});
  const bool maps = fitting == holesBySize_.end() && spare_ < asked && asked >= threshold_;
  if (maps || bytes < kSmallestLargeBlock) {
    outside_ += bytes;
    return {.bytes = bytes};
  }
  Block block{end_, bytes};
  if (fitting != holesBySize_.end()) {
    block.offset = fitting->second;
    addHole(block.offset + bytes, removeHole(block.offset) - bytes);
  } else {
    end_ += bytes;
    spare_ = std::max<std::int64_t>(0, spare_ - bytes);
  }
  slivers_.push_back(block.offset + bytes);
  if (slivers_.size() > busySlivers_) {
    const std::int64_t left = slivers_.front();
    slivers_.pop_front();
    mergeAt(left);
  }
  return block;
}

void MallocHeap::release(Block block) {
  if (block.offset < 0) {
    outside_ -= block.bytes;
    // Another block of this size is asked for with its padding, and so is mapped again.
    const std::int64_t mapped = block.bytes + kPageBytes;
    if (mapped < kLargestThreshold) threshold_ = std::max(threshold_, mapped);
    return;
  }
  addHole(block.offset, block.bytes);
  mergeAt(block.offset);
  mergeAt(block.offset + block.bytes);
}

void MallocHeap::addScatteredHoles(std::int64_t bytes) {
  const std::int64_t piece = bytes / kScatteredPieces;
  for (std::int64_t i = 0; i < kScatteredPieces && piece > 0; ++i) {
    // A byte in use on either side keeps it apart.
    addHole(end_ + 1, piece);
    end_ += piece + 2;
  }
  spare_ = std::max<std::int64_t>(0, spare_ - bytes);
}

void MallocHeap::addHole(std::int64_t offset, std::int64_t bytes) {
  holes_.emplace(offset, bytes);
  holesBySize_.emplace(bytes, offset);
}

std::int64_t MallocHeap::removeHole(std::int64_t offset) {
  const std::int64_t bytes = holes_.extract(offset).mapped();
  holesBySize_.erase({bytes, offset});
  return bytes;
}

/// Joins the hole that ends there to the hole that starts there, or to the heap's end.
void MallocHeap::mergeAt(std::int64_t boundary) {
  const auto after = holes_.lower_bound(boundary);
  if (after == holes_.begin() || contains(slivers_, boundary)) return;
  const auto [offset, bytes] = *std::prev(after);
  if (offset + bytes != boundary) return;
  if (boundary == end_) {
    end_ -= removeHole(offset);
    spare_ += bytes;
  } else if (after != holes_.end() && after->first == boundary) {
    const std::int64_t both = removeHole(offset) + removeHole(boundary);
    addHole(offset, both);
  }
}

}  // namespace proglint
