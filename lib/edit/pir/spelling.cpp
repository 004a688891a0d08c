#include "edit/pir/spelling.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <vector>

#include "load/pir/values.h"
#include "ops/traits.h"
#include "support/json_writer.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

AttributeType elementTypeOf(AttributeType list) {
  using enum AttributeType;
  for (const auto& [many, one] : {std::pair(Ints, Int),
                                  {Longs, Long},
                                  {Floats, Float},
                                  {Doubles, Double},
                                  {Bools, Bool},
                                  {Strings, String}}) {
    if (list == many) return one;
  }
  return Unknown;
}

std::string singleValue(const Attribute& attribute) {
  using enum AttributeType;
  const std::string_view tag = pirTagOf(attribute.type);
  const auto whole = attribute.integer();
  const auto real = attribute.real();
  std::string data;
  if (attribute.type == IntArray) {
    data = fmt::format("[{}]", fmt::join(attribute.integers(), ","));
  } else if (attribute.type == Place && whole) {
    data = fmt::format(R"([{},0,""])", *whole);
  } else if (attribute.type == Bool && whole) {
    data = *whole != 0 ? "true" : "false";
  } else if ((attribute.type == Int || attribute.type == Long) && whole) {
    data = std::to_string(*whole);
  } else if ((attribute.type == Float || attribute.type == Double) && real) {
    if (std::isnan(*real)) return fmt::format(R"({{"#":"{}","VD":"NAN"}})", tag);
    if (std::isinf(*real)) {
      return fmt::format(R"({{"#":"{}","VD":"{}"}})", tag, *real < 0 ? "-INF" : "INF");
    }
    data = fmt::format("{}", *real);
    if (data.find_first_of(".e") == std::string::npos) data += ".0";
  } else if ((attribute.type == String || attribute.type == DataType) && attribute.text()) {
    data = jsonText(attribute.text());
  } else {
    throw UsageError(
        fmt::format("cannot set a PIR attribute of type {}", attributeTypeName(attribute.type)));
  }
  return fmt::format(R"({{"#":"{}","D":{}}})", tag, data);
}

std::string tensorType(DataType element, std::span<const std::int64_t> dims) {
  if (pirTagOf(element).empty()) throw UsageError("a new value needs a data type");
  return fmt::format(R"({{"#":"0.t_dtensor","D":[{{"#":"{}"}},[{}],"NCHW",[],0]}})",
                     pirTagOf(element), fmt::join(dims, ","));
}

}  // namespace

std::string jsonText(std::optional<std::string_view> text) {
  std::string out;
  JsonWriter(out).value(text);
  return out;
}

std::string pirOpTag(std::string_view type) {
  const std::size_t dot = type.find('.');
  const std::string_view dialect = type.substr(0, dot);
  if (dialect != "builtin" && dialect != "pd_op") {
    throw UsageError(fmt::format("cannot add `{}` to a PIR program", type));
  }
  return jsonText(fmt::format("{}{}", dialect == "builtin" ? 0 : 1, type.substr(dot)));
}

std::string pirValue(const Attribute& attribute) {
  const AttributeType element = elementTypeOf(attribute.type);
  if (element == AttributeType::Unknown && attribute.type != AttributeType::EmptyList) {
    return singleValue(attribute);
  }
  std::vector<std::string> all;
  const auto addEach = [&](const auto& values) {
    for (const auto value : values) all.push_back(singleValue({{}, element, value}));
  };
  addEach(attribute.integers());
  addEach(attribute.reals());
  addEach(attribute.texts());
  return fmt::format(R"({{"#":"0.a_array","D":[{}]}})", fmt::join(all, ","));
}

std::string pirAttribute(const Attribute& attribute) {
  return fmt::format(R"({{"AT":{},"N":{}}})", pirValue(attribute), jsonText(attribute.name));
}

std::string_view PirSpelling::number(const NewSlot& slot) const {
  return editor_.name(slot.vars.empty() ? VarId() : slot.vars.front()).substr(1);
}

std::string PirSpelling::operand(const NewSlot& slot) const {
  return fmt::format(R"({{"%":{}}})", number(slot));
}

// NOLINTBEGIN(misc-no-recursion): the members of a list are no lists.
std::string PirSpelling::type(VarId var) const {
  if (const NewVariable* fresh = editor_.declaration(var)) {
    if (!fresh->members.empty()) return listType(fresh->members);
    return tensorType(fresh->dataType, fresh->dims);
  }
  const Type& old = editor_.program[var].type;
  if (const auto* dims = editor_.newDims(var)) return tensorType(old.dataType, *dims);
  const auto kept = kept_.find(var);
  return kept != kept_.end() ? std::string(kept->second) : tensorType(old.dataType, old.dims);
}

std::string PirSpelling::listType(std::span<const VarId> members) const {
  std::vector<std::string> all;
  for (const VarId member : members) all.push_back(type(member));
  return fmt::format(R"({{"#":"0.t_vec","D":[{}]}})", fmt::join(all, ","));
}

// NOLINTEND(misc-no-recursion)

/// A parameter's attributes are positional, and it has one result, which is in no list.
std::string PirSpelling::parameter(OpId id) const {
  const NewSlot& result = editor_.added(id)->outputs.at(0);
  return fmt::format(
      R"({{"#":"p","A":[0,1,1,{}],"DA":[],"O":{{"%":{},"TT":{}}},"OA":[1,1,0],"QA":[]}})",
      jsonText(editor_.edits(id)->attributes.at(0).attribute.text()), number(result),
      type(result.vars.at(0)));
}

std::string PirSpelling::op(OpId id) const {
  const NewOp& added = *editor_.added(id);
  const TraitSet traits = traitsOf(added.type, editor_.program.format);
  if (traits.has(Trait::Parameter)) return parameter(id);
  std::vector<std::string> attributes;
  if (const OpEdits* edits = editor_.edits(id)) {
    for (const auto& set : edits->attributes) attributes.push_back(pirAttribute(set.attribute));
  }
  std::vector<std::string> operands;
  std::vector<VarId> members;
  for (const NewSlot& slot : added.inputs) {
    operands.push_back(operand(slot));
    members.insert(members.end(), slot.vars.begin(), slot.vars.end());
  }
  std::vector<std::string> results;
  results.reserve(added.outputs.size());
  for (const NewSlot& slot : added.outputs) {
    results.push_back(
        fmt::format(R"({{"%":{},"TT":{}}})", number(slot),
                    traits.has(Trait::MakesList) ? listType(members) : type(slot.vars.at(0))));
  }
  const auto flagOfResults = [&](std::string_view name) {
    const std::vector<std::int64_t> flags(results.size(), 1);
    return pirAttribute({name, AttributeType::Bools, std::span(flags)});
  };
  // The executor would free what `fetch` hands out.
  const std::string stays = traits.has(Trait::Fetch) ? flagOfResults("persistable") + "," : "";
  return fmt::format(R"({{"#":{},"A":[{}],"I":[{}],"O":[{}],"OA":[{}{}]}})", pirOpTag(added.type),
                     fmt::join(attributes, ","), fmt::join(operands, ","), fmt::join(results, ","),
                     stays, flagOfResults("stop_gradient"));
}

}  // namespace proglint
