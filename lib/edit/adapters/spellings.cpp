#include "edit/adapters/spellings.h"

#include <string>
#include <vector>

#include "edit/attribute_values.h"
#include "edit/desc/op_forms.h"
#include "ops/traits.h"
#include "semantics/format_rules.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

constexpr std::int64_t kCpuPlace = 1;

VarId fetchList(const Program& program) {
  for (const Op& op : program.topBlock().ops) {
    if (op.is(Trait::Fetch) && !op.writes.empty()) return op.writes.front();
  }
  throw UsageError("--fetch needs an export, and this program has no outputs");
}

OpId insertUnary(Editor& editor, OpId next, std::string_view name, VarId from, VarId to) {
  if (formatRules(editor.program).declaresVariables)
    return editor.insertBefore(next, {std::string(name), {{"X", {from}}}, {{"Out", {to}}}});
  return editor.insertBefore(next,
                             {"pd_op." + std::string(name), {{"x", {from}}}, {{"out", {to}}}});
}

void setTypeAndPlace(Editor& editor, OpId op, DataType type) {
  editor.setAttribute(op, {"dtype", AttributeType::DataType, dataTypeName(type)});
  editor.setAttribute(op, {"place", AttributeType::Place, kCpuPlace});
}

void setFull(Editor& editor, OpId op, const NewVariable& like, double value) {
  editor.setAttribute(op,
                      {"shape", AttributeType::IntArray, std::span<const std::int64_t>(like.dims)});
  editor.setAttribute(op, {"value", AttributeType::Double, value});
  setTypeAndPlace(editor, op, like.dataType);
}

void setSizes(Editor& editor, OpId op, std::span<const std::int64_t> sizes) {
  editor.setAttribute(op, {"value", AttributeType::Longs, sizes});
  setTypeAndPlace(editor, op, DataType::Int64);
}

void writePirConstant(Editor& editor, const Op& op, const NewVariable& like,
                      std::span<const std::int64_t> values) {
  const auto replaceBy = [&](const char* type) {
    return editor.replace(op.id, {type, {}, {{"out", {op.writes.front()}}}});
  };
  const std::vector<double> reals(values.begin(), values.end());
  if (like.dataType == DataType::Int64 && like.dims.size() == 1) {
    setSizes(editor, replaceBy("pd_op.full_int_array"), values);
  } else if (values.size() == 1) {
    setFull(editor, replaceBy("pd_op.full"), like, reals.front());
  } else {
    replaceByListedValues(editor, op, like, reals);
  }
}

void setListedValues(Editor& editor, OpId op, const NewVariable& like,
                     std::span<const double> values) {
  editor.setAttribute(op, {"shape", AttributeType::Ints, std::span<const std::int64_t>(like.dims)});
  editor.setAttribute(op, {"values", AttributeType::Doubles, values});
  setTypeAndPlace(editor, op, like.dataType);
}

}  // namespace

void appendFetch(Editor& editor, VarId var, std::string_view name, std::int64_t column) {
  const Program& program = editor.program;
  const BlockId top = program.topBlock().id;
  OpId fetch;
  if (formatRules(program).declaresVariables) {
    fetch = editor.append(top, {"fetch", {{"X", {var}}}, {{"Out", {fetchList(program)}}}});
  } else {
    const VarId result = editor.createTemporary(top, declarationLike(program[var].type));
    fetch = editor.append(top, {"pd_op.fetch", {{"x", {var}}}, {{"out", {result}}}});
    editor.setAttribute(fetch, {"name", AttributeType::String, name});
  }
  editor.setAttribute(fetch, {"col", AttributeType::Int, column});
}

void replaceByConstant(Facts& facts, Editor& editor, const Op& op, DataType type,
                       std::span<const std::int64_t> dims, std::span<const std::int64_t> values) {
  if (!formatRules(facts.program).declaresVariables) {
    return writePirConstant(editor, op, {type, {dims.begin(), dims.end()}}, values);
  }
  OpForms forms(facts.opSet.release());
  const std::string_view kind = values.size() == 1 ? "fill_constant" : "assign_value";
  const OpForm& form = *forms.find(kind);
  const std::string text = std::to_string(values.front());
  std::vector<Setting> settings{{"shape", dims}, {"dtype", dataTypeCode(type)}};
  if (values.size() == 1) {
    settings.insert(settings.end(),
                    {{"value", values.front()}, {"str_value", std::string_view(text)}});
  } else if (form.typeOf("values") != AttributeType::Unknown) {
    settings.push_back({"values", values});
  } else {
    settings.push_back({type == DataType::Int64 ? "int64_values" : "int32_values", values});
  }
  Arena arena;
  std::vector<Attribute> attributes;
  for (const Setting& setting : settings) {
    const auto typed = form.typed(setting, arena);
    if (!typed) return;
    attributes.push_back(*typed);
  }
  form.complete(attributes);
  const OpId made = editor.replace(op.id, {std::string(kind), {}, {{"Out", {op.writes.front()}}}});
  for (const Attribute& attribute : attributes) editor.setAttribute(made, attribute);
}

void insertAssign(Editor& editor, OpId next, VarId from, VarId to) {
  insertUnary(editor, next, "assign", from, to);
}

VarId insertCopy(Editor& editor, const Op& reader, VarId var) {
  const VarId copy =
      editor.createTemporary(reader.block, declarationLike(editor.program[var].type));
  insertAssign(editor, reader.id, var, copy);
  return copy;
}

void insertCast(Editor& editor, OpId next, TypedValue from, TypedValue to) {
  const OpId cast = insertUnary(editor, next, "cast", from.var, to.var);
  if (formatRules(editor.program).declaresVariables) {
    editor.setAttribute(cast, {"in_dtype", AttributeType::Int, dataTypeCode(from.type)});
    editor.setAttribute(cast, {"out_dtype", AttributeType::Int, dataTypeCode(to.type)});
  } else {
    editor.setAttribute(cast, {"dtype", AttributeType::DataType, dataTypeName(to.type)});
  }
}

VarId insertFull(Editor& editor, OpId next, const NewVariable& like, double value) {
  const VarId made = editor.createTemporary(editor.blockOf(next), like);
  setFull(editor, editor.insertBefore(next, {"pd_op.full", {}, {{"out", {made}}}}), like, value);
  return made;
}

VarId insertSizes(Editor& editor, OpId next, std::span<const std::int64_t> sizes) {
  const VarId made =
      editor.createTemporary(editor.blockOf(next), {DataType::Int64, {std::ssize(sizes)}});
  setSizes(editor, editor.insertBefore(next, {"pd_op.full_int_array", {}, {{"out", {made}}}}),
           sizes);
  return made;
}

void replaceByListedValues(Editor& editor, const Op& op, const NewVariable& like,
                           std::span<const double> values) {
  const OpId made =
      editor.replace(op.id, {"pd_op.assign_value", {}, {{"out", {op.writes.front()}}}});
  setListedValues(editor, made, like, values);
}

VarId insertListedValues(Editor& editor, OpId next, const NewVariable& like,
                         std::span<const double> values) {
  const VarId made = editor.createTemporary(editor.blockOf(next), like);
  setListedValues(editor, editor.insertBefore(next, {"pd_op.assign_value", {}, {{"out", {made}}}}),
                  like, values);
  return made;
}

}  // namespace proglint
