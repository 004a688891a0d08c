#include "ops/traits.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "ops/listed_traits.h"
#include "ops/release.h"
#include "support/contains.h"

namespace proglint {
namespace {

const OpSchema* newestSchema(std::string_view type, bool pir) {
  for (std::size_t i = allReleases().size(); i-- > 0;) {
    if (const OpSchema* schema = OpSet(allReleases()[i], pir).find(type)) return schema;
  }
  return nullptr;
}

bool hasAttribute(const OpSchema& schema, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](auto name) { return schema.attribute(name) != nullptr; });
}

bool takesSeed(const OpSchema& schema) {
  const auto isSeed = [](const auto& slot) {
    return hasSubstring(slot.name, "seed") || slot.name == "Seed";
  };
  return std::ranges::any_of(schema.attributes, isSeed) ||
         std::ranges::any_of(schema.inputs, isSeed);
}

bool takesParameterAndGradient(const OpSchema& schema) {
  const auto takes = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(names, [&](auto name) { return schema.input(name) != nullptr; });
  };
  return takes({"Param", "Params", "param", "params"}) && takes({"Grad", "Grads", "grad", "grads"});
}

void addSchemaTraits(const OpSchema& schema, bool pir, TraitSet& traits) {
  traits.set(Trait::Random, !traits.has(Trait::Gradient) && takesSeed(schema));
  traits.set(Trait::Optimizer, takesParameterAndGradient(schema));
  traits.set(Trait::Communicates,
             hasAttribute(schema, {"ring_id", "epmap", "endpoint", "endpoints"}));
  // A ProgramDesc's pairs only say what a pass may do.
  traits.set(Trait::InPlace, pir && (schema.type.ends_with('_') || !schema.inPlace.empty()));
}

/// Only a kernel is known to keep to its operands: a ProgramDesc op with none gets the whole scope.
bool seemsSelfContained(const OpSchema& schema, bool pir, const TraitSet& traits) {
  using enum Trait;
  const auto has = [&](Trait trait) { return traits.has(trait); };
  const bool hasKernel = pir ? schema.type.starts_with("pd_op.")
                             : schema.kernelInputs != KernelInputs::Unknown || has(Gradient);
  const bool reachesOut = hasAttribute(
      schema, {"ring_id", "epmap", "file_path", "filename", "queue_name", "table_id", "TableId"});
  return schema.described && hasKernel && !schema.outputs.empty() && !reachesOut &&
         (!schema.sideEffect || has(Random)) &&
         std::ranges::none_of(
             std::array{InPlace, SharesMemory, CallsPython, Optimizer, Communicates, TiesDevices},
             has);
}

std::string_view withoutInPlaceMark(std::string_view name) {
  return name.substr(0, name.size() - (name.ends_with('_') ? 1 : 0));
}

TraitSet workOutTraits(std::string_view type, Format format) {
  const bool pir = format == Format::Pir;
  const std::string_view plain = withoutInPlaceMark(type.substr(pir ? type.find('.') + 1 : 0));
  TraitSet traits;
  traits.set(Trait::Gradient, plain.ends_with("_grad") || plain.ends_with("_grad2"));
  if (isInCustomDialect(type)) return traits;

  const OpSchema* schema = newestSchema(type, pir);
  if (schema != nullptr) addSchemaTraits(*schema, pir, traits);
  // `builtin.split` and `builtin.slice` have nothing to do with the ops of those names.
  const bool hasOwnNames = pir && !type.starts_with("pd_op.");
  auto listed = listedTraits(type, hasOwnNames ? type : plain, pir);
  std::ranges::partition(listed, &ListedTrait::given);
  const auto applyListed = [&] {
    for (const ListedTrait& one : listed) traits.set(one.trait, one.given);
  };
  applyListed();
  traits.set(Trait::SelfContained, schema != nullptr && seemsSelfContained(*schema, pir, traits));
  applyListed();
  return traits;
}

}  // namespace

TraitSet traitsOf(std::string_view type, Format format) {
  // The programs of a folder share most of their types. The limit is for files with made-up ones.
  constexpr std::size_t kMostKept = 4096;
  thread_local std::array<std::unordered_map<std::string, TraitSet>, 2> byFormat;
  auto& kept = byFormat[format == Format::Pir ? 1 : 0];
  if (kept.size() == kMostKept) kept.clear();
  const auto [entry, isNew] = kept.try_emplace(std::string(type));
  if (isNew) entry->second = workOutTraits(type, format);
  return entry->second;
}

std::string_view plainName(const Op& op) { return withoutInPlaceMark(op.name); }

bool isInCustomDialect(std::string_view type) { return type.starts_with("custom_op."); }

bool isListedCustomOp(const Op& op, std::span<const std::string> customOps) {
  std::string_view name = plainName(op);
  while (!contains(customOps, name) && name.ends_with("_grad")) name.remove_suffix(5);
  return contains(customOps, name) || contains(customOps, op.name) || contains(customOps, op.type);
}

}  // namespace proglint
