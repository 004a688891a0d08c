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

NewVariable declarationOf(const Type& type) {
  return {type.dataType, {type.dims.begin(), type.dims.end()}};
}

VarId fetchList(const Program& program) {
  for (const Op& op : program.topBlock().ops) {
    if (op.is(Trait::Fetch) && !op.writes.empty()) return op.writes.front();
  }
  throw UsageError("--fetch needs an export, and this program has no outputs");
}

void writePirConstant(Editor& editor, const Op& op, DataType type,
                      std::span<const std::int64_t> dims, std::span<const std::int64_t> values) {
  const bool isSizes = type == DataType::Int64 && dims.size() == 1;
  const bool isOne = !isSizes && values.size() == 1;
  const char* const kind = isOne ? "pd_op.full" : "pd_op.assign_value";
  const OpId made = editor.replace(
      op.id, {isSizes ? "pd_op.full_int_array" : kind, {}, {{"out", {op.writes.front()}}}});
  const std::vector<double> reals(values.begin(), values.end());
  if (isSizes) {
    editor.setAttribute(made, {"value", AttributeType::Longs, values});
  } else if (isOne) {
    editor.setAttribute(made, {"shape", AttributeType::IntArray, dims});
    editor.setAttribute(made, {"value", AttributeType::Double, reals.front()});
  } else {
    editor.setAttribute(made, {"shape", AttributeType::Ints, dims});
    editor.setAttribute(made, {"values", AttributeType::Doubles, std::span(reals)});
  }
  editor.setAttribute(made, {"dtype", AttributeType::DataType, dataTypeName(type)});
  editor.setAttribute(made, {"place", AttributeType::Place, kCpuPlace});
}

}  // namespace

void appendFetch(Editor& editor, VarId var, std::string_view name, std::int64_t column) {
  const Program& program = editor.program;
  const BlockId top = program.topBlock().id;
  OpId fetch;
  if (formatRules(program).declaresVariables) {
    fetch = editor.append(top, {"fetch", {{"X", {var}}}, {{"Out", {fetchList(program)}}}});
  } else {
    const VarId result = editor.createTemporary(top, declarationOf(program[var].type));
    fetch = editor.append(top, {"pd_op.fetch", {{"x", {var}}}, {{"out", {result}}}});
    editor.setAttribute(fetch, {"name", AttributeType::String, name});
  }
  editor.setAttribute(fetch, {"col", AttributeType::Int, column});
}

void replaceByConstant(Facts& facts, Editor& editor, const Op& op, DataType type,
                       std::span<const std::int64_t> dims, std::span<const std::int64_t> values) {
  if (!formatRules(facts.program).declaresVariables) {
    return writePirConstant(editor, op, type, dims, values);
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

VarId insertCopy(Editor& editor, const Op& reader, VarId var) {
  const VarId copy = editor.createTemporary(reader.block, declarationOf(editor.program[var].type));
  editor.insertBefore(reader.id, {"pd_op.assign", {{"x", {var}}}, {{"out", {copy}}}});
  return copy;
}

}  // namespace proglint
