#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "analysis/memory/usage.h"
#include "semantics/storage.h"

namespace proglint {

/// Finds the buffers of a MemoryUsage by the variables that ops name.
class BufferIndex {
 public:
  BufferIndex(Facts& facts, const MemoryUsage& usage);

  /// Nothing for a parameter, and for a tensor of unknown size.
  [[nodiscard]] std::optional<std::size_t> of(VarId var) const {
    return buffers_[storage_.memory(var)];
  }

  /// Visits the buffers of `vars`, and of the members of PIR's lists among them.
  void forEach(std::span<const VarId> vars, const std::function<void(std::size_t)>& visit) const;

 private:
  const Storage& storage_;
  IdMap<VarId, std::optional<std::size_t>> buffers_;
};

/// The most bytes that are alive at once.
std::int64_t peakOf(std::span<const Buffer> buffers);

}  // namespace proglint
