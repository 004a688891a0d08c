#include "analysis/memory/bindings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <memory>

#include "support/suggest.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

constexpr std::size_t kInputsListed = 20;

std::string describeInputs(const Program& program, std::span<const VarId> inputs) {
  if (inputs.empty()) return "The model has no inputs";
  std::vector<std::string> listed;
  for (const VarId var : inputs.first(std::min(inputs.size(), kInputsListed)))
    listed.push_back(
        fmt::format("`{}` {}", program[var].displayName(), formatType(program[var].type)));
  if (listed.size() < inputs.size())
    listed.push_back(fmt::format("and {} more", inputs.size() - listed.size()));
  return fmt::format("The model's inputs: {}", fmt::join(listed, ", "));
}

/// What is wrong with `dims` for that input, or nothing.
std::string shapeMisfit(const Variable& input, std::span<const std::int64_t> dims) {
  if (!input.type.hasShape) return "";
  const auto declared = input.type.dims;
  if (dims.size() != declared.size()) {
    return fmt::format("`{}` has {}, not {}", input.displayName(),
                       counted(declared.size(), "dimension"), dims.size());
  }
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (declared[axis] >= 0 && dims[axis] != declared[axis]) {
      return fmt::format("dimension {} of `{}` is fixed at {}, and cannot be {}", axis,
                         input.displayName(), declared[axis], dims[axis]);
    }
  }
  return "";
}

}  // namespace

std::pair<std::string, std::vector<std::int64_t>> parseShape(std::string_view text) {
  const auto refuse = [&](std::string_view cause) {
    return UsageError(fmt::format("--shape {}: {}; write it as NAME=1,3,640,640", text, cause));
  };
  const std::size_t equals = text.rfind('=');
  if (equals == 0 || equals == std::string_view::npos) throw refuse("it names no input");
  std::vector<std::int64_t> dims;
  // With nothing after the sign it is a scalar.
  if (equals + 1 < text.size()) {
    for (std::string_view word : split(text.substr(equals + 1), ',')) {
      while (word.starts_with(' ')) word.remove_prefix(1);
      const char* end = std::to_address(word.end());
      const auto [stop, error] =
          std::from_chars(std::to_address(word.begin()), end, dims.emplace_back());
      if (error == std::errc::result_out_of_range) throw refuse(fmt::format("{} overflows", word));
      if (error != std::errc() || stop != end || dims.back() < -1)
        throw refuse(fmt::format("`{}` is not a size", word));
    }
  }
  return {std::string(text.substr(0, equals)), dims};
}

void checkBindings(const Program& program, std::span<const VarId> inputs,
                   const ShapeBindings& bindings) {
  std::vector<std::string_view> names;
  for (const VarId var : inputs) names.push_back(program[var].displayName());
  for (const auto& [name, dims] : bindings.inputs) {
    const auto found = std::ranges::find(names, name);
    std::string misfit =
        found == names.end()
            ? fmt::format("there is no input `{}`{}", name, didYouMean(name, names))
            : shapeMisfit(program[inputs[found - names.begin()]], dims);
    if (misfit.empty()) continue;
    if (!misfit.ends_with('?')) misfit += '.';
    throw UsageError(misfit + " " + describeInputs(program, inputs));
  }
}

}  // namespace proglint
