#include "analysis/advice/buffer_index.h"

#include <algorithm>

namespace proglint {

BufferIndex::BufferIndex(Facts& facts, const MemoryUsage& usage)
    : storage_(facts.get<Storage>()), buffers_(facts.program.variables.size()) {
  for (std::size_t i = 0; i < usage.tensors.size(); ++i) buffers_[usage.tensors[i].var] = i;
}

void BufferIndex::forEach(std::span<const VarId> vars,
                          const std::function<void(std::size_t)>& visit) const {
  for (const VarId var : vars) {
    if (const auto buffer = of(var)) visit(*buffer);
    for (const VarId member : storage_.members(var)) {
      if (const auto buffer = of(member)) visit(*buffer);
    }
  }
}

std::int64_t peakOf(std::span<const Buffer> buffers) {
  return std::ranges::max(bytesAlive(buffers));
}

}  // namespace proglint
