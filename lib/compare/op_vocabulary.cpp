#include "compare/op_vocabulary.h"

#include "ops/traits.h"
#include "support/contains.h"

namespace proglint {

OpPart partOf(const Op& op, bool acrossFormats) {
  if (op.is(Trait::Feed, Trait::Parameter)) return OpPart::Source;
  if (op.is(Trait::Fetch)) return OpPart::Fetch;
  return acrossFormats && op.is(Trait::Glue) ? OpPart::Glue : OpPart::Work;
}

bool bearsOnBehavior(const Op& op, const Attribute& attribute) {
  using enum AttributeType;
  const AttributeType type = attribute.type;
  if (type == Block || type == Blocks || type == Var || type == Vars) return false;
  if (type != String && type != Strings) return attribute.name != "backward_function_id";
  if (attribute.name == "name") return !op.is(Trait::Fetch);
  return !isOneOf(attribute.name,
                  {"op_namescope", "struct_name", "op_role_var", "states", "ex_states",
                   "skip_eager_deletion_vars", "original_output_grad"});
}

}  // namespace proglint
