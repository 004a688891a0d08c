#include "testing/sketch.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <map>

#include "support/contains.h"
#include "testing/sketch_syntax.h"

namespace proglint::testing {
namespace {

std::string tensorText(std::string_view type) {
  static const std::map<std::string_view, std::string_view> kEnumNames{
      {"bool", "BOOL"},     {"int8", "INT8"},          {"uint8", "UINT8"},  {"int32", "INT32"},
      {"int64", "INT64"},   {"float16", "FP16"},       {"float32", "FP32"}, {"float64", "FP64"},
      {"bfloat16", "BF16"}, {"complex64", "COMPLEX64"}};
  const std::size_t bracket = type.find('[');
  return fmt::format("data_type: {} dims: [{}]", kEnumNames.at(type.substr(0, bracket)),
                     fmt::join(items(type.substr(bracket)), ", "));
}

std::string typeText(std::string_view type, bool hasLod) {
  const auto [kind, tensor] = cut(type, ':');
  if (kind == "scopes") return "type: STEP_SCOPES";
  if (kind == "reader") return "type: READER";
  if (kind == "raw") return "type: RAW";
  if (kind == "rows") return "type: SELECTED_ROWS selected_rows { " + tensorText(tensor) + " }";
  if (kind == "array") {
    return "type: LOD_TENSOR_ARRAY tensor_array { tensor { " + tensorText(tensor) + " } }";
  }
  return "type: LOD_TENSOR lod_tensor { tensor { " + tensorText(type) +
         (hasLod ? " } lod_level: 1 }" : " } }");
}

std::string variablesText(const Words& words) {
  const bool isParameter = contains(words, "parameter");
  std::string text;
  for (const std::string_view name : items(words.at(0))) {
    text += fmt::format("  vars {{ name: \"{}\" type {{ {} }}{}{}{} }}\n", name,
                        typeText(words.at(1), contains(words, "lod")),
                        isParameter || contains(words, "persistable") ? " persistable: true" : "",
                        contains(words, "checked") ? " need_check_feed: true" : "",
                        isParameter ? " is_parameter: true" : "");
  }
  return text;
}

std::string attributeText(std::string_view word) {
  /// By Literal.
  constexpr std::array kSingles{"INT i",     "LONG l",   "FLOAT f",
                                "BOOLEAN b", "STRING s", "BLOCK block_idx"};
  constexpr std::array kLists{"INTS ints",      "LONGS longs",     "FLOATS floats",
                              "BOOLEANS bools", "STRINGS strings", "BLOCKS blocks_idx"};
  const auto [name, value] = cut(word, '=');
  const bool isList = value.starts_with('[');
  std::size_t kind = 0;
  std::vector<std::string> values;
  for (const std::string_view item : isList ? items(value) : Words{value}) {
    const auto [literal, text] = readLiteral(item);
    kind = static_cast<std::size_t>(literal);
    values.push_back(literal == Literal::Text ? fmt::format("\"{}\"", text) : std::string(text));
  }
  return fmt::format("    attrs {{ name: \"{}\" type: {}: {}{}{} }}\n", name,
                     isList ? kLists.at(kind) : kSingles.at(kind), isList ? "[" : "",
                     fmt::join(values, ", "), isList ? "]" : "");
}

std::string opText(std::string_view type, const Words& inputs, const Words& outputs,
                   const Words& attributes) {
  std::string text = fmt::format("  ops {{\n    type: \"{}\"\n", type);
  for (const auto& [field, slots] :
       {std::pair("inputs", &inputs), std::pair("outputs", &outputs)}) {
    for (const std::string_view slot : *slots) {
      const auto [name, arguments] = cut(slot, '=');
      text += fmt::format("    {} {{ parameter: \"{}\"", field, name);
      for (const std::string_view var : items(arguments))
        text += fmt::format(" arguments: \"{}\"", var);
      text += " }\n";
    }
  }
  for (const std::string_view attribute : attributes) text += attributeText(attribute);
  return text + "  }\n";
}

std::string portText(const Statement& statement, std::string& variables) {
  const bool isFeed = statement.head == "feed";
  const std::string holder =
      fmt::format("  vars {{ name: \"{}\" type {{ type: {} }} persistable: true }}\n",
                  statement.head, isFeed ? "FEED_MINIBATCH" : "FETCH_LIST");
  if (!hasSubstring(variables, holder)) variables += holder;
  const std::string_view var = statement.before.at(0);
  return opText(statement.head, {fmt::format("X={}", isFeed ? "feed" : var)},
                {fmt::format("Out={}", isFeed ? var : "fetch")},
                {fmt::format("col={}", statement.before.at(1))});
}

}  // namespace

std::string sketch(std::string_view notation) {
  struct BlockText {
    std::string links;
    std::string variables;
    std::string ops;
  };
  std::string text;
  std::vector<BlockText> blocks{{"  parent_idx: -1\n"}};
  for (const Statement& statement : parseStatements(notation)) {
    const Words& words = statement.before;
    if (statement.head == "#") {
      text += fmt::format("{}\n", statement.line);
    } else if (statement.head == "block") {
      blocks.push_back({fmt::format("  parent_idx: {}\n", words.at(0))});
      if (words.size() > 1)
        blocks.back().links += fmt::format("  forward_block_idx: {}\n", words[1]);
    } else if (statement.head == "var") {
      blocks.back().variables += variablesText(words);
    } else if (isOneOf(statement.head, {"feed", "fetch"}) && statement.after.empty()) {
      blocks.back().ops += portText(statement, blocks.back().variables);
    } else {
      blocks.back().ops += opText(statement.head, words, statement.after, statement.attributes);
    }
  }
  std::size_t index = 0;
  for (const auto& [links, variables, ops] : blocks) {
    text += fmt::format("blocks {{\n  idx: {}\n{}{}{}}}\n", index++, links, variables, ops);
  }
  return text;
}

}  // namespace proglint::testing
