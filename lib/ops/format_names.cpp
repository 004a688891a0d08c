#include "ops/format_names.h"

#include <algorithm>

#include "ops/counterpart.h"
#include "ops/traits.h"

namespace proglint {
namespace {

std::string_view formatFreeStem(std::string_view name, bool isPir) {
  if (name == "shape64") return "shape";
  if (name == "split_with_num") return "split";
  return isPir ? name : pirNameOf(name);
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
