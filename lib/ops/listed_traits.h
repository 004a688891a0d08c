#pragma once

#include <string_view>
#include <vector>

#include "ir/trait_set.h"

namespace proglint {

/// What one word of exceptions/traits.txt says.
struct ListedTrait {
  Trait trait{};
  bool given = true;
  bool descOnly = false;
};

/// Those about `type`, whose name without dialect and in-place mark is `plain`.
std::vector<ListedTrait> listedTraits(std::string_view type, std::string_view plain, bool pir);

}  // namespace proglint
