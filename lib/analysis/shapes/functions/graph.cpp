// Message passing on graphs, and the layers of recommendation models.

#include <array>

#include "analysis/shapes/functions/families.h"

namespace proglint::shapes {
namespace {

Dim edgeCount(Call& call) {
  const Tensor sources = call.in("Src_index");
  const Tensor targets = call.in("Dst_index");
  requireIndices(call, sources);
  requireRank(call, sources, 1, 2);
  requireRank(call, targets, 1, 2);
  return agree(call, sources, sources.dims[0], targets, targets.dims[0], "numbers of edges");
}

/// The dims of one message: those of a row of X, broadcast with a row of Y if there is one.
Dims messageDims(Call& call, const Tensor& x) {
  requireRank(call, x, 1, kMaxRank);
  const auto y = call.optional("Y");
  if (!y) return x.dims.subspan(1);
  requireRank(call, *y, 1, kMaxRank);
  return broadcast(call, x, x.dims.subspan(1), *y, y->dims.subspan(1));
}

void sendToEdges(Call& call) {
  const Tensor x = call.in("X");
  Dims dims = messageDims(call, x);
  dims.insert(0, edgeCount(call));
  call.out(x.dataType, dims);
}

void sendToNodes(Call& call) {
  const Tensor x = call.in("X");
  Dims dims = messageDims(call, x);
  edgeCount(call);
  const Dims asked = call.numbers({"out_size", "Out_size"});
  const Dim nodes = asked.empty() || asked[0].below(1) ? x.dims[0] : asked[0];
  dims.insert(0, nodes);
  call.out(x.dataType, dims);
  const bool averages = call.text("reduce_op", "SUM") == "MEAN";
  call.out("Dst_count", call.tensor(DataType::Int32, {averages ? nodes : 0}));
}

void partialColumns(Call& call) {
  const auto parts = call.list("X");
  for (const Tensor& part : parts) {
    requireRank(call, part, 2);
    requireSameShape(call, parts[0], part);
  }
  const Dim start = call.integer("start_index", 0);
  Dim length = call.integer("length", -1);
  if (length.below(0)) length = start.below(0) ? start * -1 : parts[0].dims[1] - start;
  const Dim copies = call.name == "partial_concat" ? std::ssize(parts) : 1;
  call.out(parts[0].dataType, {parts[0].dims[0], length * copies});
}

void sampleTreeLayers(Call& call) {
  Dim width = 0;
  for (const Dim negatives : call.constants({"neg_samples_num_list"}))
    width = width + negatives + (call.flag("output_positive", true) ? 1 : 0);
  const Tensor x = call.in("X");
  requireRank(call, x, 1, kMaxRank);
  const Tensor result = call.tensor(call.dataType("dtype", DataType::Int32), {x.dims[0], width});
  for (const Key slot : {"Out", "Labels", "Mask"}) call.out(slot, result);
}

void poolWithClicks(Call& call) {
  const Dim dropped = call.flag("use_cvm", true) ? 0 : call.integer("cvm_offset", 2);
  const Dim sequences = call.dataDependent();
  SmallVector<Tensor> pooled;
  for (const Tensor& x : call.list("X")) {
    requireRank(call, x, 1, kMaxRank);
    pooled.add(call.tensor(x.dataType, {sequences, x.dims.back() - dropped}));
  }
  call.outList("Out", pooled);
}

}  // namespace

Families graphOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"send_uv graph_send_uv", sendToEdges},
      {"send_u_recv graph_send_recv send_ue_recv graph_send_ue_recv", sendToNodes},
      {"partial_concat partial_sum", partialColumns},
      {"tdm_sampler", sampleTreeLayers},
      {"fused_seqpool_cvm", poolWithClicks},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
