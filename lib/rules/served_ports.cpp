#include "rules/served_ports.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "analysis/sidecars/sidecars.h"
#include "semantics/def_use.h"
#include "support/files.h"
#include "support/text.h"

namespace proglint::rules {
namespace {

constexpr const char* kRewriteHelp = "write the config again for this export";

bool isTriton(const Sidecar& sidecar) { return sidecar.server >= Server::FastDeploy; }

const char* tritonFailure(const Sidecar& sidecar) {
  return sidecar.server == Server::FastDeploy ? "The backend refuses to load the model."
                                              : "The model loads, and requests fail.";
}

/// The input gets the config's type. Ops take integers of either width, and one may convert it.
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

const char* effectOfType(const Sidecar& sidecar, bool isInput) {
  if (sidecar.server == Server::FastDeploy) return tritonFailure(sidecar);
  if (isInput) return "The server feeds it with that type.";
  return isTriton(sidecar)
             ? "The backend answers with the model's type, which clients do not expect."
             : "Serving's RPC client looks for the result under that type, and finds nothing.";
}

void checkType(RuleContext& context, const Sidecar& sidecar, const ServedPort& served,
               const Port& port, bool isInput) {
  const DataType actual = context.program[port.var].type.dataType;
  if (served.dataType == DataType::Unknown || actual == DataType::Unknown ||
      served.dataType == actual)
    return;
  const bool fails = sidecar.server == Server::FastDeploy ||
                     (isInput && !mayTakeOtherType(context, port.var, served.dataType));
  context
      .report("{} says {} for `{}`, which is {}", served.typeKey.text,
              dataTypeName(served.dataType), port.name, dataTypeName(actual))
      .in(sidecar.file.path, served.typeKey.line)
      .about(port.name)
      .severity(fails ? Severity::Error : Severity::Warning)
      .detail(effectOfType(sidecar, isInput))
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
    // FastDeploy takes the LoD of its inputs as text.
    if (served.isText && sidecar.server == Server::FastDeploy) continue;
    // One wrong name is one finding, though it leaves an input missing too.
    const bool replaces = explained < missing.size();
    context
        .report("{} names the input `{}`, but the model has {}", sidecar.name(), served.name.text,
                listOfPorts(inputs))
        .in(sidecar.file.path, served.name.line)
        .about(served.name.text)
        .severity(replaces || isTriton(sidecar) ? Severity::Error : Severity::Warning)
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
    const bool fallsBack = !isTriton(sidecar) && index < outputs.size();
    const Severity servingSeverity = fallsBack ? Severity::Note : Severity::Warning;
    const char* inServing = fallsBack ? "Serving then takes the output at the same position."
                                      : "A client that asks for it gets nothing.";
    context
        .report("{} names the output `{}`, but the model has {}", sidecar.name(), served.name.text,
                listOfPorts(outputs))
        .in(sidecar.file.path, served.name.line)
        .about(served.name.text)
        .severity(isTriton(sidecar) ? Severity::Error : servingSeverity)
        .detail(isTriton(sidecar) ? tritonFailure(sidecar) : inServing)
        .help(kRewriteHelp)
        .data("problem", "unknown-output");
    if (fallsBack) checkType(context, sidecar, served, outputs[index], false);
  }
}

/// Both backends open `model.pdmodel` and `model.pdiparams`, whatever else is there.
void checkFileNames(RuleContext& context, const Sidecar& sidecar) {
  const Facts& facts = context.facts;
  const auto report = [&](const std::string& path, std::string_view wanted, std::string help) {
    if (toPath(path).filename() == wanted) return false;
    context
        .report("Triton looks for {}, and the model has {}", wanted,
                fromPath(toPath(path).filename()))
        .in(sidecar.file.path, sidecar.document["backend"].line)
        .detail("The backend refuses to load the model.")
        .help(std::move(help))
        .data("problem", "no-such-file");
    return true;
  };
  // The text form is for reading, and no runtime is given it.
  if (facts.program.format == Format::Pbtxt) return;
  const auto wanted = toPath(facts.path).replace_filename("model.pdmodel");
  if (!report(facts.path, "model.pdmodel",
              fmt::format("run `proglint fix {} -o {}`", facts.path, fromPath(wanted))) &&
      facts.weights.layout == WeightsLocation::Layout::Combined && !facts.weights.chosen) {
    report(facts.weights.path, "model.pdiparams", "rename the weights to model.pdiparams");
  }
}

/// These are warnings, since a client may be meant for a chain of models, or for another server.
void checkClient(RuleContext& context, const Sidecar& client, const Sidecar& server) {
  const auto report = [&](std::int64_t line, std::string message, const char* detail) {
    context.report(std::move(message))
        .in(client.file.path, line)
        .severity(Severity::Warning)
        .detail(detail)
        .help("convert the model for Serving again, which writes both configs")
        .data("problem", "client");
  };
  const auto compareTypes = [&](const ServedPort& own, const ServedPort& served) {
    if (own.dataType == served.dataType || own.dataType == DataType::Unknown ||
        served.dataType == DataType::Unknown)
      return;
    report(own.typeKey.line,
           fmt::format("{} of `{}` is {} for the client, and {} for the server", own.typeKey.text,
                       own.alias, dataTypeName(own.dataType), dataTypeName(served.dataType)),
           "The client sends and reads each tensor by the type in its own config.");
  };
  // The server's own ops decode text, into other inputs and outputs than the model's.
  if (std::ranges::any_of(client.inputs, &ServedPort::isText)) return;
  if (!std::ranges::equal(client.inputs, server.inputs, {}, &ServedPort::alias,
                          &ServedPort::alias)) {
    report(client.inputs.empty() ? 1 : client.inputs.front().name.line,
           "the client's feed_var entries are not those of the server, in their order",
           "The server takes the tensors of a request by their positions.");
  } else {
    for (std::size_t i = 0; i < client.inputs.size(); ++i)
      compareTypes(client.inputs[i], server.inputs[i]);
  }
  std::map<std::string_view, const ServedPort*> served;
  for (const ServedPort& port : server.outputs) served.emplace(port.alias, &port);
  for (const ServedPort& own : client.outputs) {
    if (const auto found = served.find(own.alias); found != served.end()) {
      compareTypes(own, *found->second);
    } else {
      report(own.name.line,
             fmt::format("the client has the fetch_var `{}`, which the server lacks", own.alias),
             "A client that asks for it gets nothing.");
    }
  }
}

}  // namespace

std::string listOfPorts(std::span<const Port> ports) {
  std::vector<std::string_view> names;
  for (const Port& port : ports) names.push_back(port.name);
  return names.empty() ? "none" : quotedList(names, 6);
}

void checkServedPorts(RuleContext& context, const Sidecar& sidecar) {
  if (sidecar.server == Server::ServingClient) {
    const auto& all = context.facts.get<Sidecars>().all;
    const auto server = std::ranges::find(all, Server::Serving, &Sidecar::server);
    if (server != all.end()) checkClient(context, sidecar, *server);
    return;
  }
  if (isTriton(sidecar)) checkFileNames(context, sidecar);
  // FastDeploy fills in a list that the config leaves out.
  if (!sidecar.inputs.empty() || sidecar.server != Server::FastDeploy)
    checkServedInputs(context, sidecar);
  checkServedOutputs(context, sidecar);
}

}  // namespace proglint::rules
