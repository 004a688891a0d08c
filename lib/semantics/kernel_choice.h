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

/// In PIR, its results take the types of its operands, whatever they declare.
bool passesTypesOn(const Op& op);

}  // namespace proglint
