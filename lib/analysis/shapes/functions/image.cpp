// Ops that resize, pad or resample images.

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/shapes/functions/families.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint::shapes {
namespace {

/// Paddle multiplies in single precision.
Dim scaledSize(Dim size, double scale) {
  if (std::isnan(scale) || scale >= 1e6) throw Abandoned{Cause::Fault};
  if (scale == std::ceil(scale)) return size * static_cast<std::int64_t>(scale);
  if (!size.known()) {
    const Dim scaled = derived('s', size, static_cast<std::int64_t>(scale * 1e9));
    return scaled.withBound((size * static_cast<std::int64_t>(std::ceil(scale))).most(), false);
  }
  const float scaled = static_cast<float>(size.value()) * static_cast<float>(scale);
  return scaled < 9e18F ? static_cast<std::int64_t>(scaled) : Dim::unknown(Origin(Cause::Overflow));
}

Dims scaledSizes(Call& call, DimSpan sizes, std::span<const double> scales) {
  if (scales.size() != 1 && scales.size() < sizes.size()) {
    call.refuse("scale", "has {} for {}", counted(scales.size(), "scale"),
                counted(sizes.size(), "axis", "axes"));
  }
  Dims scaled;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const double scale = scales[i % scales.size()];
    if (scale <= 0) call.refuse("scale", "has scale {}, which must be above 0", scale);
    scaled.add(scaledSize(sizes[i], scale));
  }
  return scaled;
}

/// From the first of these that is given: a list of sizes, a tensor of them, scales, attributes.
Dims resizedSizes(Call& call, DimSpan sizes) {
  for (const Key slot : {Key("SizeTensor", "size_tensor"), Key("OutSize", "out_size")}) {
    if (!call.has(slot)) continue;
    Dims given = call.numbers({{"", slot.pir}, slot.desc});
    requireLength(call, slot, given, sizes.size());
    return given;
  }
  if (const auto scales = call.optional({"Scale", "scale_tensor"})) {
    requireRank(call, *scales, 0, 1);
    if (!scales->reals.empty()) return scaledSizes(call, sizes, scales->reals);
    Dims unknown;
    while (unknown.size() < sizes.size()) unknown.add(call.dataDependent());
    return unknown;
  }
  const Attribute* scales = call.op.attribute("scale");
  if (scales != nullptr && !scales->reals().empty()) {
    // The first version has one scale, which is 0 when it is not meant.
    const bool unset = scales->type == AttributeType::Float && scales->reals()[0] <= 0;
    if (!unset) return scaledSizes(call, sizes, scales->reals());
  }
  constexpr std::array<Key, 3> kSizes{"out_d", "out_h", "out_w"};
  Dims given;
  for (const Key key : std::span(kSizes).last(sizes.size())) given.add(positive(call, key, 0));
  return given;
}

bool methodFitsRank(std::string_view method, std::size_t rank) {
  if (rank == 3) return method == "linear";
  if (rank == 4) return isOneOf(method, {"bilinear", "nearest", "bicubic"});
  return isOneOf(method, {"trilinear", "nearest"});
}

void interpolate(Call& call) {
  const Tensor x = call.in("X");
  requireRank(call, x, 3, 5);
  const std::string_view method = call.text("interp_method", "bilinear");
  if (!methodFitsRank(method, x.rank())) {
    call.refuse("interp_method", "has interp_method \"{}\", which does not apply to {}", method,
                call.show(x));
  }
  const std::size_t first = channelsLast(call, {"data_layout", "data_format"}) ? 1 : 2;
  const Dims sizes = resizedSizes(call, x.dims.subspan(first, x.rank() - 2));
  Dims dims = x.dims;
  std::ranges::copy(sizes, dims.begin() + first);
  call.out(x.dataType, dims);
}

void padImage(Call& call) {
  const bool flat = call.name == "pad2d";
  const Tensor x = ranked(call, "X", flat ? 4 : 5);
  const std::size_t count = x.rank() - 2;
  const bool reflects =
      !flat && call.choice("mode", {"constant", "reflect", "replicate", "circular"}) == "reflect";
  const Dims paddings = call.numbers({"paddings", "Paddings"});
  requireLength(call, "paddings", paddings, 2 * count);
  const std::size_t first = call.text("data_format", "NCHW").ends_with('C') ? 1 : 2;
  Dims dims = x.dims;
  for (std::size_t i = 0; i < count; ++i) {
    // pad3d starts with the width.
    Dim& size = dims[first + (flat ? i : count - 1 - i)];
    const Dim widest = larger(paddings[2 * i], paddings[2 * i + 1]);
    if (reflects && widest.known() && !size.is(0) && size.below(widest.value() + 1)) {
      call.conflict(x, "reflects {} elements at an edge of {}, so that size must be above {}",
                    widest.value(), call.show(x), widest.value());
    }
    size = size + (paddings[2 * i] + paddings[2 * i + 1]);
  }
  call.out(x.dataType, dims);
}

void shufflePixels(Call& call) {
  const bool up = call.name == "pixel_shuffle";
  const Tensor x = ranked(call, "X", 4);
  const Dim factor = positive(call, up ? "upscale_factor" : "downscale_factor", 1);
  const std::size_t channel = call.text("data_format", "NCHW") == "NHWC" ? 3 : 1;
  Dims dims = x.dims;
  for (std::size_t i = 1; i < 4; ++i) {
    const Dim by = i == channel ? factor * factor : factor;
    const bool shrinks = (i == channel) == up;
    dims[i] = shrinks ? dims[i] / by : dims[i] * by;
    if (shrinks && differ(dims[i] * by, x.dims[i])) {
      call.conflict(x, "cannot divide axis {} of {} by {}", i, call.show(x), by.value());
    }
  }
  call.out(x.dataType, dims);
}

void sampleGrid(Call& call) {
  const Tensor x = call.in("X");
  requireRank(call, x, 4, 5);
  const Tensor grid = ranked(call, "Grid", x.rank());
  requireSameType(call, x, grid);
  agree(call, grid, grid.dims.back(), x, std::ssize(x.dims) - 2, "numbers of coordinates");
  Dims dims{agree(call, grid, grid.dims[0], x, x.dims[0], "batch sizes"), x.dims[1]};
  dims.append(grid.dims.subspan(1, x.rank() - 2));
  call.out(x.dataType, dims);
}

void affineGrid(Call& call) {
  const Tensor theta = ranked(call, {"Theta", "input"}, 3);
  const Dims image = call.numbers({"output_shape", "OutputShape"});
  if (image.size() != 5) requireLength(call, "output_shape", image, 4);
  Dims dims{theta.dims[0]};
  dims.append(image.view().subspan(2));
  dims.add(std::ssize(image) - 2);
  call.out(theta.dataType, dims);
}

void maxOut(Call& call) {
  const Tensor x = ranked(call, "X", 4);
  const std::size_t axis = axisAttribute(call, "axis", 1, 4);
  call.out(x.dataType, spliced(x.dims, axis, {x.dims[axis] / positive(call, "groups", 1)}));
}

void correlate(Call& call) {
  const Tensor x = ranked(call, "Input1", 4);
  const Dim reach = call.integer("max_displacement", 0);
  const Dim side = reach / positive(call, "stride2", 1) * 2 + 1;
  const Dim border = (Dim(call.integer("kernel_size", 1)) - 1) / 2 + reach;
  const Dim growth = (Dim(call.integer("pad_size", 0)) - border) * 2;
  const Dim stride = positive(call, "stride1", 1);
  call.out(x.dataType, {x.dims[0], side * side, ceilQuotient(x.dims[2] + growth, stride),
                        ceilQuotient(x.dims[3] + growth, stride)});
}

/// Each level has four times the bins of the one before.
void poolPyramid(Call& call) {
  const Tensor x = ranked(call, "X", 4);
  const std::int64_t levels = positive(call, "pyramid_height", 1);
  if (levels > 30) throw Abandoned{Cause::Overflow};
  call.out(x.dataType, {x.dims[0], x.dims[1] * (((std::int64_t{1} << (2 * levels)) - 1) / 3)});
}

}  // namespace

Families imageOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"linear_interp bilinear_interp bicubic_interp trilinear_interp nearest_interp "
       "linear_interp_v2 "
       "bilinear_interp_v2 bicubic_interp_v2 trilinear_interp_v2 nearest_interp_v2 "
       "interp_antialias legacy_bilinear_interp legacy_nearest_interp",
       interpolate, Takes::Numbers},
      {"pad2d pad3d", padImage, Takes::Numbers},
      {"pixel_shuffle pixel_unshuffle", shufflePixels, Takes::Floats},
      {"grid_sampler grid_sample", sampleGrid, Takes::Floats},
      {"affine_grid", affineGrid, Takes::Floats},
      {"maxout", maxOut, Takes::Floats},
      {"correlation", correlate},
      {"spp", poolPyramid},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
