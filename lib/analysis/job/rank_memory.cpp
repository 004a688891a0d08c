#include "analysis/job/rank_memory.h"

#include <bit>

#include "analysis/memory/estimate.h"
#include "support/contains.h"
#include "support/usage_error.h"

namespace proglint::job {
namespace {

/// Cheaper than `mixed`, since it runs for every operand of every rank.
void fold(Digest& digest, std::uint64_t part) {
  digest = (std::rotl(digest, 23) + part + 1) * 0x9e3779b97f4a7c15U;
}

void foldType(Digest& digest, const Type& type) {  // NOLINT(misc-no-recursion): loaders limit it.
  fold(digest, mixed(type.dims.size(), type.kind, type.dataType, type.hasShape));
  for (const std::int64_t dim : type.dims) fold(digest, static_cast<Digest>(dim));
  for (const Type& member : type.members()) foldType(digest, member);
  fold(digest, type.distribution != nullptr && type.distribution->split ? 1 : 0);
}

void foldAttribute(Digest& digest, const Attribute& attribute) {
  if (attribute.holdsNothing() ||
      isOneOf(attribute.name, {"op_device", "op_namescope", "ring_id", "peer", "root", "root_id",
                               "rank", "start_index", "seed"})) {
    return;
  }
  fold(digest, digestOf(attribute.name));
  for (const std::int64_t number : attribute.integers()) fold(digest, static_cast<Digest>(number));
  for (const double number : attribute.reals()) fold(digest, std::bit_cast<Digest>(number));
  for (const std::string_view text : attribute.texts()) fold(digest, digestOf(text));
}

}  // namespace

std::optional<RankMemory> measureMemory(Facts& facts) {
  try {
    const MemoryUsage& usage = facts.get<SizedRun>().usage;
    return RankMemory{usage.parameterBytes, usage.peakBytes(), usage.isComplete()};
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

Digest digestOfSizes(const Program& program) {
  Digest digest = mixed(0, program.format, program.version.value_or(-1));
  for (const std::string_view type : program.opTypes) fold(digest, digestOf(type));
  for (const Block& block : program.blocks)
    fold(digest, mixed(block.ops.size(), block.storedParent, block.storedForward));
  for (const Variable& var : program.variables) {
    fold(digest, mixed(digestOf(var.displayName()), var.block.index(), var.persistable));
    foldType(digest, var.type);
  }
  for (const Op& op : program.ops) {
    fold(digest, op.typeIndex);
    for (const auto slots : {op.inputs, op.outputs}) {
      for (const Slot& slot : slots) {
        fold(digest, slot.name.size() << 32U);
        for (const VarId var : slot.vars) fold(digest, var.index());
      }
    }
    for (const Attribute& attribute : op.attributes) foldAttribute(digest, attribute);
  }
  return digest;
}

}  // namespace proglint::job
