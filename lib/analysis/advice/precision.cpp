#include "analysis/advice/precision.h"

#include "analysis/advice/buffer_index.h"
#include "analysis/memory/training_tensors.h"
#include "ops/traits.h"
#include "semantics/parameters.h"
#include "semantics/storage.h"
#include "support/checked.h"

namespace proglint {

std::optional<MixedPrecision> inMixedPrecision(Facts& facts, const MemoryUsage& usage) {
  const Program& program = facts.program;
  const BufferIndex index(facts, usage);
  std::vector<char> staysWide(usage.buffers.size());
  const auto keepWide = [&](std::size_t buffer) { staysWide[buffer] = 1; };
  index.forEach(usage.shapes.inputs(), keepWide);
  for (const Op& op : program.ops) {
    if (op.is(Trait::Reader, Trait::EmbeddingLookup)) index.forEach(op.writes, keepWide);
  }

  MixedPrecision mixed{.buffers = usage.buffers};
  for (std::size_t i = 0; i < mixed.buffers.size(); ++i) {
    const DataType type = usage.tensors[i].value->dataType;
    if (type == DataType::Float16 || type == DataType::BFloat16) return std::nullopt;
    if (type == DataType::Float32 && staysWide[i] == 0) mixed.buffers[i].bytes /= 2;
  }
  const auto& training = facts.get<TrainingTensors>();
  for (const Parameter& parameter : facts.get<Parameters>().all) {
    const Type& type = program[parameter.var].type;
    // Norms keep their vectors in 32 bits, and biases are too small to matter.
    if (type.dataType != DataType::Float32 || type.dims.size() < 2 ||
        training.isOptimizerState[facts.get<Storage>().memory(parameter.var)])
      continue;
    mixed.addedParameterBytes =
        saturatingAdd(mixed.addedParameterBytes, byteSize(type).value_or(0) / 2);
  }
  return mixed;
}

}  // namespace proglint
