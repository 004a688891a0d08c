#include <algorithm>
#include <set>

#include "rules/sidecar/common.h"
#include "semantics/def_use.h"
#include "semantics/interface.h"
#include "semantics/parameters.h"
#include "support/contains.h"
#include "support/files.h"
#include "support/text.h"

namespace proglint::rules::sidecar_names {
namespace {

using Kind = SidecarFile::Kind;

constexpr const char* kRewriteHelp = "write the config again for this export";

std::string listOf(std::span<const Port> ports) {
  std::vector<std::string_view> names;
  for (const Port& port : ports) names.push_back(port.name);
  return names.empty() ? "none" : quotedList(names, 6);
}

void checkFile(RuleContext& context, const Sidecar& sidecar, const SidecarText& named,
               const std::string& actual) {
  const FileTree tree(context.facts.archive);
  if (named.line == 0 || tree.isFile(toPath(sidecar.file.path).parent_path() / toPath(named.text)))
    return;
  const std::string name = fromPath(toPath(actual).filename());
  // Weights that are absent altogether have a rule of their own.
  if (!tree.isFile(toPath(actual))) return;
  context.report("{} names the file {}, which is not there", sidecar.name(), named.text)
      .in(sidecar.file.path, named.line)
      .detail(fmt::format("{} opens exactly that file. Its exporter writes a .pdmodel here, even "
                          "if Paddle 3 wrote a .json.",
                          sidecar.toolkit()))
      .help(fmt::format("write {} here", name))
      .data("problem", "no-such-file");
}

void checkFeedable(RuleContext& context, const Sidecar& sidecar) {
  for (const Port& input : context.facts.get<Interface>().inputs) {
    if (contains(sidecar.feedable, input.name)) continue;
    context
        .report("the model has the input `{}`, which {} does not produce", input.name,
                sidecar.feedsKey.text)
        .in(sidecar.file.path, sidecar.feedsKey.line)
        .about(input.name)
        .detail(fmt::format("{} feeds only {}, and fails on any other input with a KeyError.",
                            sidecar.toolkit(), quotedList(sidecar.feedable, 4)))
        .help(fmt::format("if it is the picture, run `proglint fix --rename {}=image`", input.name))
        .data("problem", "missing-input");
  }
}

void checkTensorRt(RuleContext& context, const Sidecar& sidecar) {
  const auto& inputs = context.facts.get<Interface>().inputs;
  const auto report = [&](std::string message, std::string_view name, std::int64_t line,
                          const char* problem) {
    context.report(std::move(message))
        .in(sidecar.file.path, line)
        .about(name)
        .severity(Severity::Warning)
        .detail("PaddleX fails on that when it prepares the model for TensorRT, and only then.")
        .help(fmt::format("give shapes for exactly the inputs: {}", listOf(inputs)))
        .data("problem", problem);
  };
  std::set<std::string_view> listed;
  for (const TensorRtShapes& entry : sidecar.tensorRt) {
    const auto& [name, line] = entry.input;
    listed.insert(name);
    if (std::ranges::count(inputs, name, &Port::name) == 0)
      return report(fmt::format("{} names `{}`, which is no input", sidecar.tensorRtKey.text, name),
                    name, line, "unknown-input");
  }
  for (const Port& input : inputs) {
    if (!listed.contains(input.name))
      return report(fmt::format("{} lacks the input `{}`", sidecar.tensorRtKey.text, input.name),
                    input.name, sidecar.tensorRtKey.line, "missing-input");
  }
}

/// Serving casts to the config's type. Ops take integers of either width, and one may convert it.
bool mayTakeOtherType(RuleContext& context, VarId input, DataType fed) {
  const DataType declared = context.program[input].type.dataType;
  if (!isFloatingPoint(declared) && !isFloatingPoint(fed)) return true;
  return isFloatingPoint(declared) &&
         std::ranges::all_of(context.facts.get<DefUse>().readers(input), [&](const Use& use) {
           const Op& op = context.program[use.op];
           return !op.writes.empty() &&
                  context.program[op.writes.front()].type.dataType != declared;
         });
}

void checkType(RuleContext& context, const Sidecar& sidecar, const ServedPort& served,
               const Port& port, bool isInput) {
  const DataType actual = context.program[port.var].type.dataType;
  if (served.dataType == DataType::Unknown || actual == DataType::Unknown ||
      served.dataType == actual)
    return;
  const bool isTriton = sidecar.file.kind == Kind::Triton;
  const bool fails = isTriton || (isInput && !mayTakeOtherType(context, port.var, served.dataType));
  const char* inServing =
      isInput ? "Serving casts what it feeds to that type."
              : "Serving's RPC client looks for the result under that type, and finds nothing.";
  context
      .report("{} says {} for `{}`, which is {}", served.typeKey.text,
              dataTypeName(served.dataType), port.name, dataTypeName(actual))
      .in(sidecar.file.path, served.typeKey.line)
      .about(port.name)
      .severity(fails ? Severity::Error : Severity::Warning)
      .detail(isTriton ? "The backend refuses to load the model." : inServing)
      .help("correct the type, or " + std::string(kRewriteHelp))
      .data("problem", "dtype");
}

void checkServedInputs(RuleContext& context, const Sidecar& sidecar) {
  const auto& inputs = context.facts.get<Interface>().inputs;
  std::set<std::string_view> listed;
  for (const ServedPort& served : sidecar.inputs) listed.insert(served.name.text);
  auto missing = inputs;
  std::erase_if(missing, [&](const Port& input) { return listed.contains(input.name); });
  std::size_t explained = 0;
  for (const ServedPort& served : sidecar.inputs) {
    const auto port = std::ranges::find(inputs, served.name.text, &Port::name);
    if (port != inputs.end()) {
      checkType(context, sidecar, served, *port, true);
      continue;
    }
    // One wrong name is one finding, though it leaves an input missing too.
    const bool replaces = explained < missing.size();
    context
        .report("{} names the input `{}`, but the model has {}", sidecar.name(), served.name.text,
                listOf(inputs))
        .in(sidecar.file.path, served.name.line)
        .about(served.name.text)
        .severity(replaces || sidecar.file.kind == Kind::Triton ? Severity::Error
                                                                : Severity::Warning)
        .detail(fmt::format("{} finds inputs by name.", sidecar.toolkit()))
        .help(replaces
                  ? fmt::format("write `{}` here, or {}", missing[explained++].name, kRewriteHelp)
                  : kRewriteHelp)
        .data("problem", "unknown-input");
  }
  for (const Port& input : std::span(missing).subspan(explained)) {
    context.report("{} lacks the input `{}`", sidecar.name(), input.name)
        .in(sidecar.file.path, sidecar.inputs.empty() ? 1 : sidecar.inputs.back().name.line)
        .about(input.name)
        .detail(fmt::format("{} needs an entry for every input, and fails without it.",
                            sidecar.toolkit()))
        .help(kRewriteHelp)
        .data("problem", "missing-input");
  }
}

void checkServedOutputs(RuleContext& context, const Sidecar& sidecar) {
  const auto& outputs = context.facts.get<Interface>().outputs;
  for (std::size_t index = 0; index < sidecar.outputs.size(); ++index) {
    const ServedPort& served = sidecar.outputs[index];
    const auto port = std::ranges::find(outputs, served.name.text, &Port::name);
    if (port != outputs.end()) {
      checkType(context, sidecar, served, *port, false);
      continue;
    }
    const bool isTriton = sidecar.file.kind == Kind::Triton;
    const bool fallsBack = !isTriton && index < outputs.size();
    const Severity servingSeverity = fallsBack ? Severity::Note : Severity::Warning;
    const char* inServing = fallsBack ? "Serving then takes the output at the same position."
                                      : "A client that asks for it gets nothing.";
    context
        .report("{} names the output `{}`, but the model has {}", sidecar.name(), served.name.text,
                listOf(outputs))
        .in(sidecar.file.path, served.name.line)
        .about(served.name.text)
        .severity(isTriton ? Severity::Error : servingSeverity)
        .detail(isTriton ? "The backend refuses to load the model." : inServing)
        .help(kRewriteHelp)
        .data("problem", "unknown-output");
    if (fallsBack) checkType(context, sidecar, served, outputs[index], false);
  }
}

void checkParameters(RuleContext& context, const Sidecar& sidecar,
                     const std::vector<std::string>& listed) {
  std::vector<std::string_view> missing;
  for (const Parameter& parameter : context.facts.get<Parameters>().all) {
    if (!std::binary_search(listed.begin(), listed.end(), parameter.name))
      missing.push_back(parameter.name);
  }
  if (missing.empty()) return;
  context
      .report("{} lacks {} of the program: {}", sidecar.name(),
              counted(missing.size(), "parameter"), quotedList(missing))
      .in(sidecar.file.path)
      .severity(Severity::Warning)
      .detail("paddle.jit.load fails with it; the predictor does not read it.")
      .help("it is left from another export; copy the right one, or delete it")
      .data("problem", "missing-parameter")
      .data("parameters", missing);
}

void check(RuleContext& context) {
  for (const Sidecar* sidecar : parsedSidecars(context)) {
    checkFile(context, *sidecar, sidecar->programFile, context.facts.path);
    checkFile(context, *sidecar, sidecar->weightsFile, context.facts.weights.path);
    if (!sidecar->feedable.empty()) checkFeedable(context, *sidecar);
    if (!sidecar->tensorRt.empty()) checkTensorRt(context, *sidecar);
    if (sidecar->parameterNames) checkParameters(context, *sidecar, *sidecar->parameterNames);
    if (!sidecar->listsPorts) continue;
    checkServedInputs(context, *sidecar);
    checkServedOutputs(context, *sidecar);
  }
}

}  // namespace

extern const Rule kRule{
    .name = "sidecar-names",
    .group = Group::Sidecar,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "A sidecar and its program disagree on an input, an output, a parameter or a file.",
    .why =
        "Toolkits and servers find all of these by name, and names change between exports: Paddle "
        "3 "
        "writes `model.json` and calls outputs `fetch_name_0`. The rule also compares the data "
        "types "
        "in a server's config. It is a warning where only one way of running the model fails, such "
        "as TensorRT or `paddle.jit.load`.",
    .example =
        "The model is exported again with a new input, and the old `serving_server_conf.prototxt` "
        "stays.",
    .remedy =
        "Write the sidecar again, or give the program the old names with `proglint fix --rename`.",
    .check = check,
};

}  // namespace proglint::rules::sidecar_names
