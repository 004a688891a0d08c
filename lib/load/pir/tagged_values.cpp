#include "load/pir/tagged_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

#include "ir/type.h"
#include "support/contains.h"

namespace proglint {
namespace {

/// `data` is the form of the tag's "D": nothing, one letter, or after `[` one for each element.
struct TagForm {
  std::string_view tag;
  std::string_view data;
};

constexpr auto kAttributeForms = std::to_array<TagForm>({
    {"0.a_bool", "b"},
    {"0.a_i32", "i"},
    {"0.a_array", "A"},
    {"0.a_str", "s"},
    {"0.a_i64", "n"},
    {"0.a_f32", "i"},
    {"0.a_f64", "n"},
    {"1.a_intarray", "N"},
    {"1.a_dtype", "d"},
    {"1.a_place", "[iis"},
    {"1.a_scalar", "[di"},
    {"0.a_index", "n"},
    {"0.a_type", "t"},
    {"0.a_tensorname", "s"},
    {"0.a_c64", "[ii"},
    {"0.a_c128", "[nn"},
    {"1.a_layout", "y"},
    {"4.a_op_dist", "[?AA"},
    {"4.a_process_mesh", "[NNS"},
    {"4.a_tensor_dist", "[???"},
    {"NULL", ""},
});

constexpr auto kTypeForms = std::to_array<TagForm>({
    {"0.t_dtensor", "[tryLn"},
    {"0.t_f32", ""},
    {"0.t_i64", ""},
    {"0.t_i32", ""},
    {"0.t_bool", ""},
    {"0.t_ui8", ""},
    {"0.t_f16", ""},
    {"0.t_bf16", ""},
    {"0.t_f64", ""},
    {"0.t_i8", ""},
    {"0.t_i16", ""},
    {"0.t_c64", ""},
    {"0.t_c128", ""},
    {"0.t_index", ""},
    {"0.t_f8e4m3fn", ""},
    {"0.t_f8e5m2", ""},
    {"NULL", ""},
    {"0.t_vec", "T"},
    {"1.t_dense_tensor_array", "[try"},
    {"1.t_selected_rows", "[tryLn"},
    {"1.t_sparse_coo_tensor", "[trry??"},
    {"1.t_sparse_csr_tensor", "[try???"},
    {"2.t_stack", ""},
    {"2.t_inlet", ""},
    {"2.t_outlet", ""},
    {"4.t_dist_dtensor", "[t?r"},
});

constexpr std::size_t kMostSizes = 9;

std::string_view jsonKindName(const JsonNode& node) {
  constexpr std::array<std::string_view, 7> kNames{"null",     "a boolean", "a number", "a number",
                                                   "a string", "a list",    "an object"};
  return node.exists() ? kNames[static_cast<std::size_t>(node.kind())] : "nothing";
}

std::string unless(bool fits, const JsonNode& node, std::string_view wanted) {
  return fits ? "" : fmt::format("has {} where Paddle reads {}", jsonKindName(node), wanted);
}

bool isLayoutName(std::string_view name) {
  std::string upper(name);
  for (char& letter : upper) {
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  }
  return isOneOf(upper, {"NCHW", "NHWC", "ANYLAYOUT", "UNDEFINED(ANYLAYOUT)", "MKLDNNLAYOUT",
                         "SPARSE_COO", "SPARSE_CSR", "NDHWC", "NCDHW", "PSTRING_UNION", "STRIDED"});
}

bool isDataTypeName(std::string_view name) {
  return dataTypeNamed(name) != DataType::Unknown ||
         isOneOf(name, {"Undefined(ALL_DTYPE)", "pstring"});
}

// NOLINTBEGIN(misc-no-recursion): the parser limits the depth.
std::string firstMisfit(std::span<const JsonNode> nodes, char form, bool lenient) {
  for (const JsonNode& node : nodes) {
    if (std::string why = misfitOf(node, form, lenient); !why.empty()) return why;
  }
  return {};
}

std::string misfitOfData(const JsonNode& node, const TagForm& known, bool lenient) {
  if (known.data.empty()) return {};
  const JsonNode& data = node["D"];
  if (isOneOf(known.tag, {"0.a_f32", "0.a_f64"}) && node["VD"].exists()) {
    const std::string_view special = node["VD"].text();
    if (isOneOf(special, {"NAN", "INF", "-INF"})) return {};
    if (!data.exists() || !node["VD"].is(JsonNode::Kind::String)) {
      return fmt::format("is {}, in a spelling that Paddle cannot read",
                         special.empty() ? "not finite" : special);
    }
  }
  if (known.data.size() == 1) return misfitOf(data, known.data.front(), lenient);
  if (!data.is(JsonNode::Kind::Array)) return unless(false, data, "a list");
  for (std::size_t i = 1; i < known.data.size(); ++i) {
    std::string why = misfitOf(data.at(i - 1), known.data[i], lenient);
    if (!why.empty()) return why;
  }
  return {};
}

std::string misfitOfTagged(const JsonNode& node, std::span<const TagForm> forms, bool lenient) {
  const JsonNode& tag = node["#"];
  if (!tag.is(JsonNode::Kind::String)) return R"(has no tag under "#")";
  const auto known = std::ranges::find(forms, tag.text(), &TagForm::tag);
  if (known != forms.end()) return misfitOfData(node, *known, lenient);
  return lenient ? "" : fmt::format("has the tag `{}`, which Paddle does not know", tag.text());
}

std::string misfitOfName(const JsonNode& node, bool known, std::string_view what) {
  if (!node.is(JsonNode::Kind::String)) return unless(false, node, "a string");
  return known ? "" : fmt::format("has the {} `{}`, which Paddle does not know", what, node.text());
}

}  // namespace

bool isWalkable(const JsonNode& node) {
  using enum JsonNode::Kind;
  return node.is(Array) ||
         (node.exists() && (node.is(Null) || node.is(Object)) && node.identity() == nullptr);
}

std::string misfitOf(const JsonNode& node, char form, bool allowUnknownTags) {
  using enum JsonNode::Kind;
  const bool isNumber = node.is(Integer) || node.is(Real);
  const auto listOf = [&](bool isList, char element) {
    return isList ? firstMisfit(node.elements(), element, allowUnknownTags)
                  : unless(false, node, "a list");
  };
  switch (form) {
    case 'b':
      return unless(node.is(Bool), node, "true or false");
    case 'n':
      return unless(isNumber, node, "a number");
    case 'i':
      return unless(isNumber || node.is(Bool), node, "a number");
    case 's':
      return unless(node.is(String), node, "a string");
    case 'd':
      return misfitOfName(node, allowUnknownTags || isDataTypeName(node.text()), "data type");
    case 'y':
      return misfitOfName(node, allowUnknownTags || isLayoutName(node.text()), "layout");
    case 'r':
      if (node.elements().size() > kMostSizes) {
        return fmt::format("has more than {} dimensions", kMostSizes);
      }
      [[fallthrough]];
    case 'N':
      return listOf(node.is(Array), 'n');
    case 'L':
      return listOf(node.is(Array), 'N');
    case 'S':
      return listOf(node.is(Array), 's');
    case 'A':
      return listOf(isWalkable(node), 'a');
    case 'T':
      return listOf(isWalkable(node), 't');
    case 'a':
      return misfitOfTagged(node, kAttributeForms, allowUnknownTags);
    case 't':
      return misfitOfTagged(node, kTypeForms, allowUnknownTags);
    default:
      return unless(node.exists(), node, "a value");
  }
}
// NOLINTEND(misc-no-recursion)

}  // namespace proglint
