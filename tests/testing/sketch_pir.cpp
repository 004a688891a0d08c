#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <map>

#include "support/contains.h"
#include "support/text.h"
#include "testing/sketch.h"
#include "testing/sketch_syntax.h"

namespace proglint::testing {
namespace {

template <class Convert>
std::string jsonList(const Words& words, Convert convert) {
  std::vector<std::string> parts;
  for (const std::string_view word : words) parts.push_back(convert(word));
  return fmt::format("[{}]", fmt::join(parts, ","));
}

std::string tagged(std::string_view tag, std::string_view data) {
  return fmt::format(R"({{"#":"{}","D":{}}})", tag, data);
}

std::string pirTensor(std::string_view type, bool isArray = false) {
  static const std::map<std::string_view, std::string_view> kTags{
      {"bool", "bool"},     {"int8", "i8"},         {"uint8", "ui8"},    {"int32", "i32"},
      {"int64", "i64"},     {"float16", "f16"},     {"float32", "f32"},  {"float64", "f64"},
      {"complex64", "c64"}, {"complex128", "c128"}, {"bfloat16", "bf16"}};
  const std::size_t bracket = type.find('[');
  return tagged(isArray ? "1.t_dense_tensor_array" : "0.t_dtensor",
                fmt::format(R"([{{"#":"0.t_{}"}},{},"NCHW"{}])", kTags.at(type.substr(0, bracket)),
                            type.substr(bracket), isArray ? "" : ",[],0"));
}

std::string pirType(std::string_view type) {
  const auto [kind, rest] = cut(type, ':');
  if (kind == "null") return R"({"#":"NULL"})";
  if (kind == "stack") return R"({"#":"2.t_stack"})";
  if (kind == "array") return pirTensor(rest, true);
  if (kind != "vec") return pirTensor(type);
  return tagged("0.t_vec",
                jsonList(split(rest, '+'), [](auto member) { return pirTensor(member); }));
}

std::string pirValue(std::string_view word, char key) {
  const auto [number, type] = cut(word, ':');
  return fmt::format(R"({{"{}":{},"TT":{}}})", key, number, pirType(type));
}

std::string pirLiteral(std::string_view word) {
  /// By Literal.
  constexpr std::array kTags{"0.a_i32", "0.a_i64", "0.a_f32", "0.a_bool", "0.a_str"};
  const auto [literal, text] = readLiteral(word);
  return tagged(kTags.at(static_cast<std::size_t>(literal)),
                literal == Literal::Text ? fmt::format("\"{}\"", text) : std::string(text));
}

std::string pirAttribute(std::string_view word) {
  const auto [name, value] = cut(word, '=');
  const auto [kind, rest] = cut(value, ':');
  std::string data;
  if (kind == "dtype") {
    data = tagged("1.a_dtype", fmt::format("\"{}\"", rest));
  } else if (kind == "dims") {
    data = tagged("1.a_intarray", rest);
  } else if (kind == "place") {
    data = tagged("1.a_place", R"([0,0,""])");
  } else {
    data = value.starts_with('[') ? tagged("0.a_array", jsonList(items(value), pirLiteral))
                                  : pirLiteral(value);
  }
  return fmt::format(R"({{"AT":{},"N":"{}"}})", data, name);
}

/// Left open, for regions to follow.
std::string pirOp(const Statement& statement) {
  if (statement.head == "p") {
    return fmt::format(R"({{"#":"p","A":[0,1,1,"{}"],"DA":[],"O":{},"OA":[1,0,1],"QA":[])",
                       statement.attributes.at(0), pirValue(statement.after.at(0), '%'));
  }
  static const std::map<std::string_view, int> kDialectIds{
      {"builtin", 0}, {"cf", 2}, {"custom_op", 3}};
  const auto [dialect, name] = cut(statement.head, '.');
  Words attributes = statement.attributes;
  const bool persistable = std::erase(attributes, "persistable") > 0 || dialect == "fetch";
  return fmt::format(
      R"({{"#":"{}.{}","A":{},"I":{},"O":{},"OA":[{}])", name.empty() ? 1 : kDialectIds.at(dialect),
      name.empty() ? dialect : name, jsonList(attributes, pirAttribute),
      jsonList(statement.before, [](auto number) { return fmt::format(R"({{"%":{}}})", number); }),
      jsonList(statement.after, [](auto result) { return pirValue(result, '%'); }),
      persistable ? pirAttribute("persistable=[true]") : "");
}

std::string openRegion(std::size_t number, const Words& arguments) {
  return fmt::format(R"({{"#":"region_{0}","blocks":[{{"#":"block_{0}","args":{1},"ops":[)", number,
                     jsonList(arguments, [](auto argument) { return pirValue(argument, '#'); }));
}

}  // namespace

std::string sketchPir(std::string_view notation) {
  std::string comment;
  std::size_t regions = 0;
  std::string text = openRegion(regions++, {});
  // What ends the last op: nothing at a block's start, and more once the op has regions.
  std::string_view closeOp;
  for (const Statement& statement : parseStatements(notation)) {
    if (statement.head == "#") {
      comment += fmt::format("{}\n \"{}\"", comment.empty() ? "" : ",", statement.line);
    } else if (statement.head == "{") {
      text += closeOp == "}" ? ",\"regions\":[\n" : ",\n";
      text += openRegion(regions++, statement.before);
      closeOp = "";
    } else if (statement.head == "}") {
      text += fmt::format("{}\n]}}]}}", closeOp);
      closeOp = "]}";
    } else {
      text += fmt::format("{}{}\n{}", closeOp, closeOp.empty() ? "" : ",", pirOp(statement));
      closeOp = "}";
    }
  }
  if (!comment.empty()) comment = fmt::format("\n\"comment\":[{}],\n", comment);
  return fmt::format(R"({{"base_code":{{"magic":"pir","trainable":true,"version":4}},{})"
                     "\"program\":{{\"regions\":[{}{}\n]}}]}}]}}}}\n",
                     comment, text, closeOp);
}

}  // namespace proglint::testing
