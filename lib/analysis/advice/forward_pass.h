#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/memory/usage.h"

namespace proglint {

/// The steps of a training program up to its first gradient op, and what the backward pass takes
/// from them. Buffers are those of the MemoryUsage.
struct ForwardPass {
  struct Step {
    const Op* op = nullptr;
    /// The buffers whose data it needs, and those that it is the first to write.
    std::vector<std::size_t> reads;
    std::vector<std::size_t> makes;
    /// It computes something that leads to the loss.
    bool canRerun = false;
    /// It has blocks, or lies in one.
    bool isControlFlow = false;
    std::optional<std::int64_t> flops = 0;
  };

  struct Uses {
    /// The forward steps that need its data.
    std::optional<std::uint32_t> firstForward;
    std::uint32_t lastForward = 0;
    /// The first later step that names it, and whether any of those needs its data.
    std::optional<std::uint32_t> firstBackward;
    bool isSaved = false;
    /// In a ProgramDesc, the first step that reads its gradient.
    std::optional<std::uint32_t> gradientRead;
    /// It is fetched or never freed, so no copy can stand in for it.
    bool isPinned = false;
  };

  ForwardPass(Facts& facts, const MemoryUsage& usage);

  /// Empty if the program has no backward pass.
  std::vector<Step> steps;
  std::vector<Uses> uses;
};

}  // namespace proglint
