#include "analysis/memory/bindings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <memory>

#include "support/contains.h"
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

std::string_view withoutSpaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// The sizes of `1,3,8`, `1x3x8`, `1 3 8`, `[1, 3, 8]` or `(8,)`.
std::vector<std::string_view> wordsOfShape(std::string_view text) {
  text = withoutSpaces(text);
  if ((text.starts_with('[') && text.ends_with(']')) ||
      (text.starts_with('(') && text.ends_with(')'))) {
    text = withoutSpaces(text.substr(1, text.size() - 2));
    if (text.ends_with(',')) text.remove_suffix(1);
  }
  if (text.empty()) return {};
  const std::size_t sign = contains(text, ',') ? text.find(',') : text.find_first_of("xX*");
  std::vector<std::string_view> words =
      split(text, sign == std::string_view::npos ? ' ' : text[sign]);
  for (std::string_view& word : words) word = withoutSpaces(word);
  return words;
}

}  // namespace

std::pair<std::string, std::vector<std::int64_t>> parseShape(std::string_view text) {
  const auto refuse = [&](std::string_view cause) {
    return UsageError(fmt::format("--shape {}: {}; write it as NAME=1,3,640,640", text, cause));
  };
  const std::size_t sign = text.rfind(contains(text, '=') ? '=' : ':');
  const bool isNamed = sign != std::string_view::npos;
  const std::string_view name = isNamed ? withoutSpaces(text.substr(0, sign)) : kUnnamedInput;
  if (name.empty() && (isNamed || text.empty())) throw refuse("it names no input");
  // With nothing after the sign it is a scalar.
  std::vector<std::int64_t> dims;
  for (const std::string_view word : wordsOfShape(isNamed ? text.substr(sign + 1) : text)) {
    dims.push_back(-1);
    if (isOneOf(word, {"None", "?"})) continue;
    const char* end = std::to_address(word.end());
    const auto [stop, error] = std::from_chars(std::to_address(word.begin()), end, dims.back());
    if (error == std::errc::result_out_of_range) throw refuse(fmt::format("{} overflows", word));
    if (error != std::errc() || stop != end || dims.back() < -1)
      throw refuse(fmt::format("`{}` is not a size", word));
  }
  return {std::string(name), dims};
}

void nameSoleInput(const Model& model, InputShapes& shapes) {
  auto unnamed = shapes.extract(std::string(kUnnamedInput));
  if (unnamed.empty()) return;
  Facts facts(model);
  const auto& inputs = facts.get<Shapes>().inputs();
  if (inputs.size() != 1) {
    throw UsageError(fmt::format("{}{}--shape needs the name of an input, as in NAME={}. {}",
                                 model.path, model.path.empty() ? "" : ": ",
                                 fmt::join(unnamed.mapped(), ","),
                                 describeInputs(model.program, inputs)));
  }
  const std::string name(model.program[inputs.front()].displayName());
  if (shapes.try_emplace(name, unnamed.mapped()).first->second != unnamed.mapped())
    throw UsageError(fmt::format("--shape gives `{}` two different shapes", name));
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
