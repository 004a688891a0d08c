#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "semantics/facts.h"

namespace proglint {

/// An input or output of the model.
struct Port {
  OpId op;
  /// What a feed op writes or a fetch op reads.
  VarId var;
  /// What a caller knows it by.
  std::string_view name;
  /// The `col` attribute. PIR's inputs have none.
  std::optional<std::int64_t> column;
};

/// The feed and fetch ops of the top block, in the order of their columns. In PIR the inputs are
/// the `data` ops that are not persistable, in file order.
struct Interface {
  explicit Interface(Facts& facts);

  std::vector<Port> inputs;
  std::vector<Port> outputs;
};

}  // namespace proglint
