#include "ops/listed_traits.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "ops/exceptions.h"
#include "ops/traits.h"
#include "support/contains.h"
#include "support/indented_rows.h"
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

constexpr Trait traitNamed(std::string_view name) {
  const auto position = std::ranges::find(kTraitNames, name) - kTraitNames.begin();
  // The compiler runs this, so a misspelt trait stops the build.
  if (position == std::ssize(kTraitNames)) throw std::logic_error("there is no such trait");
  return static_cast<Trait>(position);
}

/// Calls `visit` with each op name or pattern of the table, and what it says of those ops.
template <class Visit>
constexpr void forEachListed(Visit visit) {
  forEachIndentedRow(exceptions::traits(), [&](std::string_view row) {
    const std::string_view name = row.substr(0, row.find(' '));
    const Trait trait = traitNamed(name);
    forEachWord(row.substr(name.size()), [&](std::string_view word) {
      ListedTrait listed{.trait = trait, .given = !word.starts_with('!')};
      word.remove_prefix(listed.given ? 0 : 1);
      listed.descOnly = word.starts_with(kDescOnly);
      visit(word.substr(listed.descOnly ? kDescOnly.size() : 0), listed);
    });
  });
}

struct ExactNames {
  static constexpr void list(auto add) {
    forEachListed([&](std::string_view word, ListedTrait listed) {
      if (!contains(word, '*')) add(word, listed);
    });
  }
};

struct Wildcard {
  std::string_view pattern;
  /// Looking for it turns most names away sooner than matching does.
  std::string_view firstPart;
  bool hasDialect = false;
  ListedTrait listed;
};

constexpr std::size_t kWildcardCount = [] {
  std::size_t count = 0;
  forEachListed([&](std::string_view word, auto) { count += contains(word, '*') ? 1 : 0; });
  return count;
}();

constexpr auto kWildcards = [] {
  std::array<Wildcard, kWildcardCount> all{};
  std::size_t count = 0;
  forEachListed([&](std::string_view word, ListedTrait listed) {
    if (!contains(word, '*')) return;
    const std::string_view rest = word.substr(word.starts_with('*') ? 1 : 0);
    all.at(count++) = {word, rest.substr(0, rest.find('*')), contains(word, '.'), listed};
  });
  return all;
}();

}  // namespace

std::vector<ListedTrait> listedTraits(std::string_view type, std::string_view plain, bool pir) {
  std::vector<ListedTrait> found;
  const auto add = [&](const ListedTrait& listed) {
    if (!listed.descOnly || !pir) found.push_back(listed);
  };
  const auto exact = WordIndex<ListedTrait>::of<ExactNames>();
  exact.forEach(WordKey(plain), add);
  if (pir) exact.forEach(WordKey(type), add);
  if (pir && type.ends_with('_')) exact.forEach(WordKey(type.substr(0, type.size() - 1)), add);
  for (const Wildcard& wild : kWildcards) {
    const std::string_view name = wild.hasDialect ? type : plain;
    if (hasSubstring(name, wild.firstPart) && matchesWildcards(wild.pattern, name))
      add(wild.listed);
  }
  return found;
}

}  // namespace proglint
