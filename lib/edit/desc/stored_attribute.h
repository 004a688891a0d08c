#pragma once

#include <program_desc.pb.h>

#include "ir/attribute.h"

namespace proglint {

/// Throws UsageError for a type that a ProgramDesc does not have.
void storeAttribute(const Attribute& attribute, proto::OpAttr& stored);

}  // namespace proglint
