// Convolution and pooling: ops that slide a window.

#include <algorithm>
#include <array>

#include "analysis/shapes/functions/families.h"
#include "ops/traits.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint::shapes {
namespace {

/// An image's axes, in either layout.
struct ImageAxes {
  ImageAxes(Call& call, const Tensor& operand)
      : image(operand), last(isOneOf(call.op.text("data_format").value_or(""), {"NHWC", "NDHWC"})) {
    requireRank(call, operand, hasSubstring(call.name, "3d") ? 5 : 4);
    // The kernels of other ops take any text for NCHW, but oneDNN's do not.
    const bool goesToOneDnn = call.format.positionalOperands || call.name == "conv2d";
    const bool parsed = call.op.is(Trait::TransposedConvolution) ||
                        (goesToOneDnn && call.op.block.index() == 0 && call.isExport());
    if (parsed && call.op.attribute("data_format") != nullptr) channelsLast(call, "data_format");
  }

  [[nodiscard]] std::size_t count() const { return image.rank() - 2; }
  [[nodiscard]] Dim channels() const { return last ? image.dims.back() : image.dims[1]; }
  [[nodiscard]] Dim size(std::size_t axis) const { return image.dims[axis + (last ? 1 : 2)]; }
  [[nodiscard]] Dims resized(Dim newChannels, Dims sizes) const {
    sizes.insert(last ? sizes.size() : 0, newChannels);
    sizes.insert(0, image.dims[0]);
    return sizes;
  }

  Tensor image;
  bool last;
};

Dims stepList(Call& call, Key key, std::size_t count) {
  if (call.format.checksAttributes && call.op.attribute(key.desc) == nullptr)
    return Dims::repeated(count, 1);
  Dims steps = call.constants({key});
  if (std::ranges::any_of(steps, [](Dim step) { return step.below(1); })) {
    call.refuse(key, "has {} {}, which must all be above 0", key.desc, formatShape(steps));
  }
  // Paddle never looks at further dilations.
  if (steps.size() < count || key.desc == "strides") requireLength(call, key, steps, count);
  return steps;
}

struct Window {
  Window(Call& call, std::size_t count, bool dilates)
      : strides(stepList(call, "strides", count)),
        dilations(dilates ? stepList(call, "dilations", count) : Dims::repeated(count, 1)) {
    const std::string_view algorithm = call.op.text("padding_algorithm").value_or("");
    same = algorithm == "SAME";
    Dims given = call.constants({"paddings"});
    if (call.op.attribute("paddings") == nullptr) given = Dims::repeated(count, 0);
    if (given.size() != 2 * count) requireLength(call, "paddings", given, count);
    for (std::size_t i = 0; i < count; ++i) {
      const Dim both = given.size() == count ? given[i] * 2 : given[2 * i] + given[2 * i + 1];
      padding.add(algorithm == "VALID" ? 0 : both);
    }
  }

  [[nodiscard]] Dim reach(std::size_t axis, Dim kernel) const {
    return dilations[axis] * (kernel - 1) + 1;
  }

  [[nodiscard]] Dim positions(std::size_t axis, Dim size, Dim kernel, bool roundUp) const {
    const Dim stride = strides[axis];
    if (same) return ceilQuotient(size, stride);
    const Dim slack = padding[axis] - reach(axis, kernel) + (roundUp ? stride - 1 : 0);
    // Paddle's division rounds towards zero, so a window that is a little too large fits once.
    return size.known() ? (size + slack) / stride + 1 : (size + (slack + stride)) / stride;
  }

  Dims strides;
  Dims dilations;
  /// At both ends together.
  Dims padding;
  bool same = false;
};

Dim requireRoom(Call& call, const Tensor& image, Dim positions) {
  if (positions.below(1) && !product(image.dims).is(0)) {
    call.conflict(image, "has a window that is larger than {} with its padding", call.show(image));
  }
  return positions;
}

Tensor filterOf(Call& call, const Tensor& image) {
  const Tensor filter = ranked(call, "Filter", image.rank());
  requireSameType(call, image, filter);
  return filter;
}

void requireChannels(Call& call, const ImageAxes& axes, const Tensor& filter, Dim needed) {
  if (differ(axes.channels(), needed)) {
    call.conflict(axes.image, "has the filter {} for {}, but is given {} with {}",
                  call.show(filter), counted(needed.value(), "channel"), call.show(axes.image),
                  axes.channels().value());
  }
  call.fixes(axes.image, axes.channels(), needed);
}

void convolve(Call& call) {
  const ImageAxes axes(call, call.in(call.has("Input") ? "Input" : "X"));
  const Tensor filter = filterOf(call, axes.image);
  const Window window(call, axes.count(), true);
  const std::int64_t groups = positive(call, "groups", 1);
  requireChannels(call, axes, filter, filter.dims[1] * groups);
  if (filter.dims[0].known() && filter.dims[0].value() % groups != 0) {
    call.conflict(filter, "cannot divide the filters of {} into {} groups", call.show(filter),
                  groups);
  }
  Dims sizes;
  for (std::size_t i = 0; i < axes.count(); ++i) {
    sizes.add(requireRoom(call, axes.image,
                          window.positions(i, axes.size(i), filter.dims[i + 2], false)));
  }
  call.out(axes.image.dataType, axes.resized(filter.dims[0], sizes));
}

void convolveTransposed(Call& call) {
  const ImageAxes axes(call, call.in({"Input", "x"}));
  const Tensor filter = filterOf(call, axes.image);
  const Window window(call, axes.count(), true);
  requireChannels(call, axes, filter, filter.dims[0]);
  const Dims wanted = call.numbers({"output_size"});
  const Dims extra = call.constants({"output_padding"});
  if (!wanted.empty()) requireLength(call, "output_size", wanted, axes.count());
  if (!extra.empty()) requireLength(call, "output_padding", extra, axes.count());
  Dims sizes;
  for (std::size_t i = 0; i < axes.count(); ++i) {
    const Dim stride = window.strides[i];
    const Dim kernel = filter.dims[i + 2];
    Dim overhang = window.reach(i, kernel) - stride - window.padding[i];
    if (window.same) {
      const Dim covered = (ceilQuotient(axes.size(i), stride) - 1) * stride + kernel;
      overhang = kernel - stride - larger(covered - axes.size(i), 0);
    }
    const Dim natural = axes.size(i) * stride + overhang;
    if (!wanted.empty() &&
        ((wanted[i] - natural).below(0) || (natural + stride - wanted[i]).below(1))) {
      call.refuse("output_size", "has output_size {}, which its strides cannot make of {}",
                  formatShape(wanted), call.show(axes.image));
    }
    sizes.add(wanted.empty() ? natural + (extra.empty() ? 0 : extra[i]) : wanted[i]);
    requireRoom(call, axes.image, sizes.back());
  }
  call.out(axes.image.dataType, axes.resized(filter.dims[1] * positive(call, "groups", 1), sizes));
}

void pool(Call& call) {
  const Key kernel(call.name == "lp_pool2d" ? "kernel_size" : "ksize", "kernel_size");
  const ImageAxes axes(call, call.in("X"));
  Dims sizes = call.numbers({kernel});
  requireLength(call, kernel, sizes, axes.count());
  if (const auto strides = call.op.integers("strides");
      !strides.empty() && call.name.starts_with("pool"))
    requireLength(call, "strides", Dims::repeated(strides.size(), 1), axes.count());
  // With another type, Paddle 2 leaves the result empty, and Paddle 3 fails only in oneDNN.
  const bool typeMatters = call.isRead() && (call.isExport() || call.release.majorVersion() == 2);
  if (typeMatters && !call.name.starts_with("max_") && !call.name.starts_with("lp_")) {
    if (call.op.attribute("pooling_type") == nullptr && !call.rehearsing)
      call.refuse("pooling_type", "needs the attribute `pooling_type`, but does not have it");
    call.choice("pooling_type", {"max", "avg"});
  }
  if (call.flag("global_pooling") && call.flag("adaptive") && call.name.starts_with("max_")) {
    for (std::size_t i = 0; i < axes.count(); ++i) sizes[i] = axes.size(i);
  } else if (call.flag("global_pooling") && !call.flag("adaptive")) {
    sizes = Dims::repeated(axes.count(), 1);
  } else if (!call.flag("adaptive")) {
    const Window window(call, axes.count(), false);
    for (std::size_t i = 0; i < axes.count(); ++i) {
      sizes[i] = requireRoom(
          call, axes.image, window.positions(i, axes.size(i), sizes[i], call.op.flag("ceil_mode")));
    }
  }
  const Dims dims = axes.resized(axes.channels(), sizes);
  call.out(axes.image.dataType, dims);
  if (call.op.writes.size() > 1) call.out("Mask", call.tensor(DataType::Int32, dims));
}

/// `unfold` and `im2sequence`, whose paddings are top, left, bottom, right.
void patches(Call& call) {
  const bool unfolds = call.name == "unfold";
  const Tensor x = ranked(call, "X", 4);
  const Dims kernel = stepList(call, unfolds ? "kernel_sizes" : "kernels", 2);
  const Dims strides = stepList(call, "strides", 2);
  const Dims dilations = unfolds ? stepList(call, "dilations", 2) : Dims{1, 1};
  const Dims paddings = call.constants({"paddings"});
  if (paddings.size() != 4 || call.has("Y")) throw Abandoned{};
  Dim count = 1;
  for (std::size_t i = 0; i < 2; ++i) {
    const Dim slack = paddings[i] + paddings[i + 2] - dilations[i] * (kernel[i] - 1) - 1;
    count = count * requireRoom(call, x, (x.dims[i + 2] + slack) / strides[i] + 1);
  }
  const Dim width = x.dims[1] * kernel[0] * kernel[1];
  call.out(x.dataType, unfolds ? Dims{x.dims[0], width, count} : Dims{x.dims[0] * count, width});
}

}  // namespace

Families windowOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"conv2d depthwise_conv2d conv3d deformable_conv deformable_conv_v1 fused_conv2d "
       "fused_conv3d",
       convolve, Takes::Floats},
      {"conv2d_transpose depthwise_conv2d_transpose conv3d_transpose Conv2dTransposeInferMeta",
       convolveTransposed, Takes::Floats},
      {"pool2d pool3d lp_pool2d max_pool2d_with_index max_pool3d_with_index", pool, Takes::Floats},
      {"unfold im2sequence", patches, Takes::Floats},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
