#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string_view>

#include "analysis/memory/usage.h"

namespace proglint {

enum class ResidentPart : std::uint8_t {
  Paddle,  ///< Its code and tables as they are paged in, and the loaded program.
  Weights,
  Inputs,  ///< The predictor's copies of what is fed.
  Tensors,
  Workspace,  ///< What a kernel allocates for itself.
  Reordered,  ///< Weights and inputs that oneDNN keeps in its own layouts.
  Retained,   ///< How far what malloc keeps after it is freed takes the process above the rest.
};

struct ResidentPartName {
  ResidentPart part;
  /// In JSON.
  std::string_view key;
  /// For people.
  std::string_view label;
};

inline constexpr auto kResidentParts = std::to_array<ResidentPartName>({
    {ResidentPart::Paddle, "paddle", "Paddle itself"},
    {ResidentPart::Weights, "weights", "weights"},
    {ResidentPart::Inputs, "inputs", "copies of the inputs"},
    {ResidentPart::Tensors, "tensors", "tensors"},
    {ResidentPart::Workspace, "workspace", "kernel workspace"},
    {ResidentPart::Reordered, "reordered", "copies in oneDNN's layouts"},
    {ResidentPart::Retained, "retained", "freed, but held by malloc"},
});

/// What a process grows by in one run. The parts are those at the moment when most is in use.
struct Growth {
  std::array<std::int64_t, kResidentParts.size()> parts{};
  /// The op that runs at that moment; none if the model is still being loaded.
  OpId op;

  std::int64_t& operator[](ResidentPart part) { return parts[static_cast<std::size_t>(part)]; }
  std::int64_t operator[](ResidentPart part) const { return parts[static_cast<std::size_t>(part)]; }
  [[nodiscard]] std::int64_t bytes() const {
    return std::accumulate(parts.begin(), parts.end(), std::int64_t{0});
  }
};

/// What is expected of Paddle's predictor on an x86 CPU, from its creation to the end of one run.
struct ResidentMemory {
  /// With its passes and oneDNN switched off.
  Growth plain;
  /// With its default settings.
  Growth byDefault;

  [[nodiscard]] std::int64_t bytes() const { return std::max(plain.bytes(), byDefault.bytes()); }
};

/// Nothing for a program that is no export, or whose usage is not complete.
std::optional<ResidentMemory> residentMemory(Facts& facts, const MemoryUsage& usage);

/// Why that gives nothing, as a clause; empty if it gives a figure.
std::string_view whyNoResidentMemory(Facts& facts, const MemoryUsage& usage);

}  // namespace proglint
