#pragma once

#include <cstdint>
#include <string_view>

#include "ir/op.h"

namespace proglint::parallel {

/// What an op does to the gradients that pass through it.
enum class Effect : std::uint8_t {
  Combine,      ///< Its results are made of its inputs: sums, casts, scaling, and any unknown op.
  Compute,      ///< It makes gradients from this device's batch.
  PassOn,       ///< Each output is the input at the same position.
  Measure,      ///< Its result describes a gradient and is none: a norm, a shape.
  Reduce,       ///< It adds up or gathers the values of all devices.
  Overwrite,    ///< It gives every device the value of one, or leaves the exchange to the runtime.
  Coalesce,     ///< It places its outputs in one buffer.
  SplitLayer,   ///< It joins the parts of a layer that is split over the devices of its ring.
  OwnWeights,   ///< It shows that devices hold different parameters, and not on which ring.
  Stage,        ///< It passes a tensor to or from another stage of a pipeline.
  HiddenShare,  ///< It makes tensors share memory in a way that is not followed.
  Yield,        ///< PIR: it hands values to the op that owns its region.
  Name,         ///< PIR: it makes a list or takes one apart.
};

/// The same for all ops of a type.
Effect effectOf(const Op& op);

/// Whether ops of that type, in either format, have Effect::Reduce.
bool isReductionType(std::string_view type);

}  // namespace proglint::parallel
