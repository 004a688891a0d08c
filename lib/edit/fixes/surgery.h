#pragma once

#include <span>
#include <string>

#include "edit/fixes/fixes.h"

namespace proglint {

// Each is a round of its own, leaves what becomes unused to the safe fixes, and throws UsageError.

/// Makes these the outputs, in this order. A name is that of an output, of a variable of the top
/// block, or the path of a layer, which stands for the last thing that the layer computes.
void setOutputs(const FixRound& round, std::span<const std::string> names);

/// Declares these sizes for the inputs.
void fixInputShapes(const FixRound& round, const InputShapes& shapes);

/// Replaces the sizes that the program computes from shapes by constants, where they are known, and
/// declares the dims that are.
void foldSizes(const FixRound& round);

/// Puts the side that runs in the place of each branch of the top block whose condition is known.
/// Branches that come to the top in this way need another round.
void foldBranches(const FixRound& round);

}  // namespace proglint
