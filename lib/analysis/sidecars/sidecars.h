#pragma once

#include <optional>
#include <vector>

#include "analysis/shapes/shapes.h"
#include "load/sidecars/sidecar.h"

namespace proglint {

/// The model's sidecars, read. Throws UsageError if one is there and cannot be read.
struct Sidecars {
  explicit Sidecars(Facts& facts);

  std::vector<Sidecar> all;
};

/// The input that a toolkit gives the picture to, in NCHW; none if that is not clear.
VarId pictureInput(Facts& facts);

/// Its shape for one picture of that size.
std::vector<std::int64_t> pictureShape(const Type& input, const Preprocessing& preprocessing,
                                       PictureSize size);

/// The shapes of the options and, for a picture that they leave dynamic, the one size that a
/// sidecar resizes to.
ShapeBindings deployedSizes(Facts& facts);

/// How many labels a program has use for.
struct ClassCount {
  std::int64_t classes = 0;
  /// One less, where the last class is the background.
  std::int64_t named = 0;
  /// The op that shows it.
  OpId op;
};

/// Nothing if the program does not tell.
std::optional<ClassCount> countClasses(Facts& facts, LabelList::Use use);

}  // namespace proglint
