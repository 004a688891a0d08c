#include "ops/format_names.h"

#include <algorithm>
#include <array>
#include <utility>

#include "ops/traits.h"

namespace proglint {
namespace {

using OpRenaming = std::pair<std::string_view, std::string_view>;

/// A ProgramDesc's name and PIR's, where dropping `_v2` or `reduce_` does not give it.
constexpr auto kPirNames = std::to_array<OpRenaming>({
    {"arg_max", "argmax"},
    {"arg_min", "argmin"},
    {"conditional_block", "if"},
    {"elementwise_add", "add"},
    {"elementwise_div", "divide"},
    {"elementwise_floordiv", "floor_divide"},
    {"elementwise_max", "maximum"},
    {"elementwise_min", "minimum"},
    {"elementwise_mod", "remainder"},
    {"elementwise_mul", "multiply"},
    {"elementwise_sub", "subtract"},
    {"fill_any_like", "full_like"},
    {"flatten2", "flatten"},
    {"flatten_contiguous_range", "flatten"},
    {"gaussian_random", "gaussian"},
    {"grid_sampler", "grid_sample"},
    {"hard_shrink", "hardshrink"},
    {"hard_sigmoid", "hardsigmoid"},
    {"hard_swish", "hardswish"},
    {"lod_array_length", "array_length"},
    {"lookup_table", "embedding"},
    {"range", "arange"},
    {"read_from_array", "array_read"},
    {"reshape2", "reshape"},
    {"size", "numel"},
    {"softmax_with_cross_entropy", "cross_entropy_with_softmax"},
    {"squeeze2", "squeeze"},
    {"sum", "add_n"},
    {"tensor_array_to_tensor", "array_to_tensor"},
    {"top_k", "topk"},
    {"transpose2", "transpose"},
    {"uniform_random", "uniform"},
    {"unsqueeze2", "unsqueeze"},
    {"where_index", "nonzero"},
    {"write_to_array", "array_write"},
});

std::string_view formatFreeStem(std::string_view name, bool isPir) {
  if (name == "shape64") return "shape";
  if (name == "split_with_num") return "split";
  if (isPir) return name;
  if (name.ends_with("_v2")) name.remove_suffix(3);
  if (name.starts_with("reduce_")) return name.substr(name.find('_') + 1);
  const auto found = std::ranges::find(kPirNames, name, &OpRenaming::first);
  return found == kPirNames.end() ? name : found->second;
}

}  // namespace

std::string formatFreeName(const Op& op) {
  const std::string_view name = plainName(op);
  const std::size_t stem = std::min(name.rfind("_grad"), name.size());
  return std::string(formatFreeStem(name.substr(0, stem), op.name != op.type))
      .append(name.substr(stem));
}

bool isImpliedInPir(std::string_view attribute) { return attribute == "reduce_all"; }

}  // namespace proglint
