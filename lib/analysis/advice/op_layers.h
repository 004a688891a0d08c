#pragma once

#include <string_view>

#include "semantics/facts.h"

namespace proglint {

/// A layer for as many ops as possible. Most ProgramDescs name none, and PIR names none for the
/// backward pass.
class OpLayers {
 public:
  struct Layer {
    /// See layerOf; or else the parameters' common name, `conv2d_3`. Empty if there is no clue.
    std::string_view name;
    /// The op has neither, and this is the layer of what it reads.
    bool isNear = false;
  };

  explicit OpLayers(Facts& facts);

  [[nodiscard]] const Layer& of(OpId op) const { return layers_[op]; }

 private:
  IdMap<OpId, Layer> layers_;
};

}  // namespace proglint
