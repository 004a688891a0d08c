#include <algorithm>
#include <utility>

#include "analysis/sizes/faults.h"
#include "analysis/sizes/nearest.h"
#include "rules/shape_findings.h"
#include "rules/sidecar/common.h"
#include "semantics/interface.h"
#include "semantics/layers.h"
#include "support/text.h"

namespace proglint::rules::sidecar_size {
namespace {

using Dims = std::vector<std::int64_t>;

struct Misfit {
  ShapeBindings bindings;
  ShapeProblem fault;
};

std::optional<Misfit> misfitAt(RuleContext& context, ShapeBindings bindings) {
  auto fault = faultAt(context.facts, bindings);
  if (!fault || context.hasErrorAt(context.program[fault->op])) return std::nullopt;
  return Misfit{std::move(bindings), std::move(*fault)};
}

/// `subject` is as in "CropImage.size gives".
Finding reportMisfit(RuleContext& context, const Sidecar& sidecar, std::int64_t line,
                     std::string_view subject, const Misfit& misfit) {
  const Op& op = context.program[misfit.fault.op];
  const auto& [input, dims] = misfit.bindings.inputs.front();
  const std::string advice = adviseOnSizes(context.facts, misfit.bindings);
  return context
      .report("{} `{}` the shape {}, which {}{} cannot take", subject, input, formatDims(dims),
              op.type, layerOf(op).empty() ? "" : fmt::format(" in {}", layerOf(op)))
      .in(sidecar.file.path, line)
      .failsAt(op, misfit.fault.message)
      .about(input)
      .help(advice.empty() ? "correct the size here, or export the model for it"
                           : advice + "; or export the model for this size")
      .data("shape", Datum(dims));
}

bool suits(const Type& declared, const Dims& dims) {
  return std::ranges::equal(declared.dims, dims, [](std::int64_t fixed, std::int64_t size) {
    return fixed < 0 || fixed == size;
  });
}

void checkPictures(RuleContext& context, const Sidecar& sidecar, const Preprocessing& resize) {
  const VarId picture = pictureInput(context.facts);
  if (!picture) return context.skip("no input of the program is clearly the image");
  const Variable& input = context.program[picture];
  std::vector<Misfit> misfits;
  Dims dims;
  for (const PictureSize size : resize.sizes) {
    dims = pictureShape(input.type, resize, size);
    if (dims.front() < 0) dims.front() = 1;
    if (auto misfit = misfitAt(context, {{{std::string(input.displayName()), dims}}, 1}))
      misfits.push_back(std::move(*misfit));
  }
  const bool varies = resize.sizes.size() > 1 || resize.followsPicture;
  if (!misfits.empty()) {
    const std::string_view toolkit = resize.onlyIn.empty() ? sidecar.toolkit() : resize.onlyIn;
    const bool isSure =
        misfits.size() == resize.sizes.size() && !resize.followsPicture && resize.onlyIn.empty();
    Finding finding =
        reportMisfit(context, sidecar, resize.key.line,
                     resize.key.text + (varies ? " can give" : " gives"), misfits.front());
    finding.severity(isSure ? Severity::Error : Severity::Warning)
        .detail(varies ? fmt::format("The size follows each image's, so {} fails on most images.",
                                     toolkit)
                       : fmt::format("{} fails on the first image.", toolkit));
    if (resize.channelsLast)
      finding.help("end the steps with `- type: Permute`, which moves the channels to the front");
  } else if (!varies && !suits(input.type, dims)) {
    context
        .report("{} gives `{}` the shape {}, and it was exported as {}", resize.key.text,
                input.displayName(), formatDims(dims), formatDims(input.type.dims))
        .in(sidecar.file.path, resize.key.line)
        .about(picture)
        .severity(Severity::Note)
        .detail("No op is known to fail at this size, and the predictor does not compare the two.")
        .help("unless that is meant, use the size of the export")
        .data("shape", Datum(dims));
  }
}

const Type* inputNamed(RuleContext& context, std::string_view name) {
  const auto& inputs = context.facts.get<Interface>().inputs;
  const auto found = std::ranges::find(inputs, name, &Port::name);
  return found != inputs.end() && context.program[found->var].type.hasShape
             ? &context.program[found->var].type
             : nullptr;
}

/// What is wrong with them, whatever the ops; or nothing.
std::string_view flawOf(const TensorRtShapes& entry, const Type& input) {
  if (entry.shapes.size() != 3) return "three shapes: the minimum, the optimal and the maximum";
  for (const Dims& dims : entry.shapes) {
    if (dims.size() != input.dims.size()) return "shapes of the input's rank";
    if (std::ranges::any_of(dims, [](std::int64_t size) { return size < 0; }))
      return "complete shapes, with no dynamic size";
  }
  const bool rises = std::ranges::equal(entry.shapes[0], entry.shapes[1], std::less_equal()) &&
                     std::ranges::equal(entry.shapes[1], entry.shapes[2], std::less_equal());
  return rises ? "" : "its shapes in increasing order";
}

void checkTensorRt(RuleContext& context, const Sidecar& sidecar) {
  constexpr std::string_view kDetail =
      "PaddleX runs the model at these shapes to prepare it for TensorRT, and reads them for "
      "nothing else.";
  std::vector<ShapeBindings> runs(3);
  for (const TensorRtShapes& entry : sidecar.tensorRt) {
    const Type* input = inputNamed(context, entry.input.text);
    if (input == nullptr) return;
    if (const std::string_view flaw = flawOf(entry, *input); !flaw.empty()) {
      context.report("{} of `{}` needs {}", sidecar.tensorRtKey.text, entry.input.text, flaw)
          .in(sidecar.file.path, entry.input.line)
          .about(entry.input.text)
          .severity(Severity::Warning)
          .detail(std::string(kDetail))
          .help(fmt::format("give three shapes that suit {}", formatDims(input->dims)));
      return;
    }
    for (std::size_t run = 0; run < runs.size(); ++run) {
      auto& inputs = runs[run].inputs;
      // The finding shows the first, which should be the picture.
      inputs.emplace(input->dims.size() == 4 ? inputs.begin() : inputs.end(), entry.input.text,
                     entry.shapes[run]);
    }
  }
  for (const ShapeBindings& run : runs) {
    const auto misfit = misfitAt(context, run);
    if (!misfit) continue;
    reportMisfit(context, sidecar, sidecar.tensorRtKey.line, sidecar.tensorRtKey.text + " gives",
                 *misfit)
        .severity(Severity::Warning)
        .detail(std::string(kDetail));
    return;
  }
}

/// Triton joins requests into batches up to that size.
void checkLargestBatch(RuleContext& context, const Sidecar& sidecar) {
  ShapeBindings bindings;
  for (const ServedPort& port : sidecar.inputs) {
    const Type* input = inputNamed(context, port.name.text);
    if (input == nullptr || !port.dims || port.dims->size() != input->dims.size()) return;
    bindings.inputs.emplace_back(port.name.text, *port.dims).second.front() = 1;
  }
  if (bindings.inputs.empty() || faultAt(context.facts, bindings)) return;
  for (auto& [name, dims] : bindings.inputs) dims.front() = sidecar.largestBatch;
  if (const auto misfit = misfitAt(context, bindings)) {
    reportMisfit(context, sidecar, sidecar.document["max_batch_size"].line,
                 "max_batch_size can give", *misfit)
        .severity(Severity::Warning)
        .detail("Single requests run, and a batch of several fails.")
        .help("set max_batch_size to 1, or export the model with a dynamic batch");
  }
}

void checkServedDims(RuleContext& context, const Sidecar& sidecar) {
  // Each try costs a pass over the program.
  constexpr std::size_t kMostTried = 64;
  for (const ServedPort& port :
       std::span(sidecar.inputs).first(std::min(sidecar.inputs.size(), kMostTried))) {
    const Type* input = inputNamed(context, port.name.text);
    if (input == nullptr || !port.dims) continue;
    if (port.dims->size() != input->dims.size()) {
      context
          .report("dims gives `{}` the shape {}, but it has {}", port.name.text,
                  formatDims(*port.dims), counted(input->dims.size(), "dimension"))
          .in(sidecar.file.path, port.dimsLine)
          .about(port.name.text)
          .severity(Severity::Warning)
          .detail("The model loads, but Triton accepts only requests of that shape.")
          .help("leave the batch out of dims if max_batch_size is above 0, and only then");
    } else if (const auto misfit = misfitAt(context, {{{port.name.text, *port.dims}}})) {
      reportMisfit(context, sidecar, port.dimsLine, "dims gives", *misfit)
          .detail(
              "The model loads, but Triton accepts only requests of that shape, and each fails.");
    }
  }
}

void check(RuleContext& context) {
  for (const Sidecar* sidecar : parsedSidecars(context)) {
    if (!sidecar->preprocessing && sidecar->tensorRt.empty() && sidecar->inputs.empty()) continue;
    if (hasFaultUpToHere(context)) return context.skip("the program fails at any size");
    if (sidecar->preprocessing) checkPictures(context, *sidecar, *sidecar->preprocessing);
    if (!sidecar->tensorRt.empty()) checkTensorRt(context, *sidecar);
    checkServedDims(context, *sidecar);
    if (sidecar->largestBatch > 1) checkLargestBatch(context, *sidecar);
  }
}

}  // namespace

extern const Rule kRule{
    .name = "sidecar-size",
    .group = Group::Sidecar,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "A sidecar gives an input a size that an op cannot take.",
    .why =
        "The predictor does not compare what it is fed with the declared shape, so the failure "
        "comes from deep inside the network. proglint follows the resizing, cropping and padding "
        "as the toolkit does, and computes every shape from there. It is a warning where only some "
        "images or only TensorRT fail, and a note where the size differs from the declared one and "
        "fits. Paddle's errors are those of `shape-conflict`, such as `Broadcast dimension "
        "mismatch`.",
    .example = "A detector is exported for 640 by 640, and `target_size` is then edited to 960.",
    .remedy = "Use a size that the finding names, or export the model for the new size.",
    .check = check,
};

}  // namespace proglint::rules::sidecar_size
