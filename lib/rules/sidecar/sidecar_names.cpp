#include <algorithm>
#include <set>

#include "rules/served_ports.h"
#include "rules/sidecar/common.h"
#include "semantics/interface.h"
#include "semantics/parameters.h"
#include "support/contains.h"
#include "support/files.h"
#include "support/text.h"

namespace proglint::rules::sidecar_names {
namespace {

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
        .help(fmt::format("if it is the image, run `proglint fix --rename {}=image`", input.name))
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
        .help(fmt::format("give shapes for exactly the inputs: {}", listOfPorts(inputs)))
        .data("problem", problem);
  };
  std::set<std::string_view> listed;
  for (const TensorRtShapes& entry : sidecar.tensorRt) {
    const auto& [name, line] = entry.input;
    listed.insert(name);
    if (std::ranges::count(inputs, name, &Port::name) == 0)
      return report(
          fmt::format("{} names `{}`, which is not an input", sidecar.tensorRtKey.text, name), name,
          line, "unknown-input");
  }
  for (const Port& input : inputs) {
    if (!listed.contains(input.name))
      return report(fmt::format("{} lacks the input `{}`", sidecar.tensorRtKey.text, input.name),
                    input.name, sidecar.tensorRtKey.line, "missing-input");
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
      .help("it is left over from another export; copy the right one, or delete it")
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
    if (sidecar->server != Server::None) checkServedPorts(context, *sidecar);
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
        "3 writes `model.json` and calls outputs `fetch_name_0`. The rule also compares the data "
        "types in a server's config. It is a warning where only one way of running the model "
        "fails, such as TensorRT or `paddle.jit.load`. The errors include a `KeyError` with the "
        "input's name, `Cannot open file ./model.pdmodel` and `The model to be loaded is not "
        "complete`.",
    .example =
        "The model is exported again with a new input, and the old `serving_server_conf.prototxt` "
        "is kept.",
    .remedy =
        "Write the sidecar again, or give the program the old names with `proglint fix --rename`.",
    .check = check,
};

}  // namespace proglint::rules::sidecar_names
