#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/parallel/gradients.h"

namespace proglint::parallel {

/// Paddle's `fuse_parameter_memory_size` and `fuse_parameter_groups_size`, with their defaults.
struct FusionSizes {
  double mebibytes = -1;
  std::int64_t pairs = 1;
};

/// Gradients of one type that are all-reduced together.
struct FusionGroup {
  std::vector<Gradient> members;
  DataType dataType = DataType::Unknown;
  /// Nothing if a member's size is not known.
  std::optional<std::int64_t> elements;
};

struct BufferMember {
  Gradient gradient;
  /// In elements. Nothing from the first member on whose size is not known.
  std::optional<std::int64_t> offset;
  std::optional<std::int64_t> elements;
};

struct FusedBuffer {
  std::string name;
  DataType dataType = DataType::Unknown;
  bool persistable = false;
  std::vector<BufferMember> members;
  std::optional<std::int64_t> elements;
};

/// What Paddle's gradient fusion would make of a program.
struct FusionPlan {
  std::vector<FusionGroup> groups;
  std::vector<FusedBuffer> buffers;
  /// The gradients that memory reuse must leave alone, each once, sorted by name.
  std::vector<std::string_view> pinned;
  /// Members with no elements or a dynamic size, for which no space can be set aside.
  std::vector<Gradient> unsized;
  /// Of all dense gradients.
  std::optional<std::int64_t> bytes;
};

FusionPlan planFusion(const Program& program, std::span<const Gradient> dense, FusionSizes sizes);

std::optional<std::int64_t> bytesOf(std::optional<std::int64_t> elements, DataType type);

}  // namespace proglint::parallel
