#include "ops/traits.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <unordered_map>
#include <vector>

#include "ops/exceptions.h"
#include "ops/release.h"
#include "support/contains.h"
#include "support/sorted_rows.h"
#include "support/text.h"
#include "support/wildcards.h"
#include "support/word_index.h"

namespace proglint {
namespace {

constexpr auto kTraitNames = std::to_array<std::string_view>({
#define PROGLINT_TRAIT(name) #name,
#include "ops/traits.inc"
#undef PROGLINT_TRAIT
});

constexpr std::string_view kDescOnly = "desc:";

/// One word of the table of exceptions.
struct Exception {
  Trait trait;
  bool given = true;
  bool descOnly = false;
};

class Exceptions {
 public:
  Exceptions() {
    Trait trait{};
    for (std::string_view text = exceptions::traits(); !text.empty();) {
      std::string_view line = takeUntil(text, '\n');
      if (line.empty() || line.starts_with('#')) continue;
      if (const std::string_view name = takeUntil(line, ' '); !name.empty()) trait = named(name);
      while (!line.empty()) add(takeUntil(line, ' '), trait);
    }
  }

  /// Those about `type`, whose name without dialect and in-place mark is `plain`.
  [[nodiscard]] std::vector<Exception> about(std::string_view type, std::string_view plain,
                                             bool pir) const {
    std::vector<Exception> found;
    const auto addExact = [&](std::string_view name) {
      exact_.forEach(name, [&](const Exception& one) { found.push_back(one); });
    };
    addExact(plain);
    if (pir) addExact(type);
    if (pir && type.ends_with('_')) addExact(type.substr(0, type.size() - 1));
    for (const Wildcard& wild : wildcards_) {
      const std::string_view name = wild.hasDialect ? type : plain;
      if (hasSubstring(name, wild.longestPart) && matchesWildcards(wild.pattern, name)) {
        found.push_back(wild.exception);
      }
    }
    std::erase_if(found, [&](const Exception& one) { return one.descOnly && pir; });
    return found;
  }

 private:
  static Trait named(std::string_view name) {
    const auto* found = std::ranges::find(kTraitNames, name);
    if (found == kTraitNames.end()) throw std::logic_error("no trait " + std::string(name));
    return static_cast<Trait>(found - kTraitNames.begin());
  }

  void add(std::string_view word, Trait trait) {
    if (word.empty()) return;
    Exception added{.trait = trait, .given = !word.starts_with('!')};
    word.remove_prefix(added.given ? 0 : 1);
    added.descOnly = word.starts_with(kDescOnly);
    word.remove_prefix(added.descOnly ? kDescOnly.size() : 0);
    if (!contains(word, '*')) return exact_.add(word, added);
    const auto parts = split(word, '*');
    wildcards_.push_back(
        {word, std::ranges::max(parts, {}, &std::string_view::size), contains(word, '.'), added});
  }

  struct Wildcard {
    std::string_view pattern;
    /// Looking for it turns most names away sooner than matching does.
    std::string_view longestPart;
    bool hasDialect = false;
    Exception exception;
  };

  WordIndex<Exception> exact_{512};
  std::vector<Wildcard> wildcards_;
};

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
  static const Exceptions kExceptions;
  const bool pir = format == Format::Pir;
  const std::string_view plain = withoutInPlaceMark(type.substr(pir ? type.find('.') + 1 : 0));
  TraitSet traits;
  traits.set(Trait::Gradient, plain.ends_with("_grad") || plain.ends_with("_grad2"));
  if (isInCustomDialect(type)) return traits;

  const OpSchema* schema = newestSchema(type, pir);
  if (schema != nullptr) addSchemaTraits(*schema, pir, traits);
  // `builtin.split` and `builtin.slice` have nothing to do with the ops of those names.
  const bool hasOwnNames = pir && !type.starts_with("pd_op.");
  auto listed = kExceptions.about(type, hasOwnNames ? type : plain, pir);
  std::ranges::partition(listed, &Exception::given);
  const auto applyListed = [&] {
    for (const Exception& exception : listed) traits.set(exception.trait, exception.given);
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
