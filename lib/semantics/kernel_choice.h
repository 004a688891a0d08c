#pragma once

#include "ir/program.h"
#include "ops/schema.h"

namespace proglint {

/// The data type that PIR chooses an op's kernel for, from declarations alone.
struct KernelChoice {
  /// Unknown if Paddle's choice is.
  DataType type = DataType::Unknown;
  /// None if an attribute gives the type.
  VarId operand;
};

KernelChoice chooseKernel(const Program& program, const Op& op, const OpSchema& schema);

}  // namespace proglint
