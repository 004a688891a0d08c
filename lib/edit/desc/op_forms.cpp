#include "edit/desc/op_forms.h"

#include <algorithm>
#include <utility>

#include "edit/attribute_values.h"
#include "ops/counterpart.h"

namespace proglint {

AttributeType OpForm::typeOf(std::string_view attribute) const {
  if (const AttributeSchema* declared = schema.attribute(attribute)) return declared->type;
  const auto extra = std::ranges::find(defaults, attribute, &Attribute::name);
  return extra == defaults.end() ? AttributeType::Unknown : extra->type;
}

std::optional<Attribute> OpForm::typed(const Setting& setting, Arena& arena) const {
  const AttributeType type = typeOf(setting.name);
  const auto value = castValue(setting.value, type, arena);
  return value ? std::optional(Attribute{setting.name, type, *value}) : std::nullopt;
}

void OpForm::complete(std::vector<Attribute>& attributes) const {
  for (const Attribute& fallback : defaults) {
    if (std::ranges::find(attributes, fallback.name, &Attribute::name) == attributes.end()) {
      attributes.push_back(fallback);
    }
  }
}

const OpForm* OpForms::find(std::string_view type) {
  auto entry = forms_.find(type);
  if (entry == forms_.end()) {
    entry = forms_.emplace(type, std::nullopt).first;
    if (const OpSchema* schema = OpSet(release, false).find(type)) {
      OpForm& form = entry->second.emplace(OpForm{*schema});
      for (const auto& [name, kind, text] : defaultsOf(release, type)) {
        form.defaults.push_back({name, kind, parseValue(text, kind, arena_)});
      }
    }
  }
  return entry->second ? &*entry->second : nullptr;
}

}  // namespace proglint
