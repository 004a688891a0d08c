#include "edit/naming_attributes.h"

#include "analysis/deletion/skip_lists.h"
#include "ops/traits.h"
#include "support/contains.h"

namespace proglint {

NameScope nameScopeOf(const TraitSet& traits, const Attribute& attribute) {
  switch (attribute.type) {
    case AttributeType::Var:
    case AttributeType::Vars:
      return NameScope::OwnBlock;
    case AttributeType::String:
      return attribute.name == "name" && traits.has(Trait::Named) ? NameScope::OwnBlock
                                                                  : NameScope::NoNames;
    case AttributeType::Strings:
      if (attribute.name == "op_role_var") return NameScope::OwnBlock;
      return isOneOf(attribute.name,
                     {kSkipListAttribute, "states", "ex_states", "original_output_grad"})
                 ? NameScope::SubBlock
                 : NameScope::NoNames;
    default:
      return NameScope::NoNames;
  }
}

VarId variableNamedBy(const Program& program, const Op& op, const Attribute& attribute,
                      std::string_view text) {
  const NameScope scope = nameScopeOf(op.traits, attribute);
  if (scope == NameScope::NoNames) return {};
  if (scope == NameScope::SubBlock) {
    for (const BlockId block : op.subBlocks) {
      if (const VarId var = program.find(block, text)) return var;
    }
  }
  const VarId var = program.find(op.block, text);
  return var ? var : program.findOwn(BlockId(), text);
}

}  // namespace proglint
