#include "ops/collectives.h"

#include <algorithm>
#include <array>
#include <limits>

#include "ops/traits.h"

namespace proglint {
namespace {

struct CollectiveRow {
  std::string_view name;
  Exchange kind;
  /// Other stands for what `reduce_type` says.
  Reduction reduction = Reduction::None;
  /// The attribute that holds its root or peer.
  std::string_view partner;
  /// The ring of an op that names none; below 0, it then works alone.
  std::int64_t defaultRing = 0;
};

constexpr auto kCollectives = [] {
  using enum Exchange;
  using enum Reduction;
  return std::to_array<CollectiveRow>({
      {"all_gather", AllGather},
      {"all_reduce", AllReduce, Other},
      {"all_to_all", AllToAll},
      {"alltoall", AllToAll},
      {"barrier", Barrier},
      {"broadcast", Broadcast, None, "root"},
      {"c_allgather", AllGather},
      {"c_allreduce_avg", AllReduce, Average},
      {"c_allreduce_max", AllReduce, Max},
      {"c_allreduce_min", AllReduce, Min},
      {"c_allreduce_prod", AllReduce, Product},
      {"c_allreduce_sum", AllReduce, Sum},
      {"c_broadcast", Broadcast, None, "root"},
      {"c_comm_init", Joining},
      {"c_concat", AllGather},
      {"c_gen_bkcl_id", Meeting},
      {"c_gen_nccl_id", Meeting},
      {"c_gen_xccl_id", Meeting},
      {"c_identity", Local},
      {"c_reduce_avg", Reduce, Average, "root_id"},
      {"c_reduce_max", Reduce, Max, "root_id"},
      {"c_reduce_min", Reduce, Min, "root_id"},
      {"c_reduce_prod", Reduce, Product, "root_id"},
      {"c_reduce_sum", Reduce, Sum, "root_id"},
      {"c_reducescatter", ReduceScatter, Sum},
      {"c_scatter", Scatter, None, "root"},
      {"c_softmax_with_cross_entropy", Computation},
      {"c_softmax_with_multi_label_cross_entropy", Computation},
      {"c_split", Local},
      {"class_center_sample", Computation},
      {"dist_concat", AllGather},
      {"fused_attention", Computation, None, "", -1},
      {"fused_attention_grad", Computation, None, "", -1},
      {"fused_feedforward", Computation, None, "", -1},
      {"fused_feedforward_grad", Computation, None, "", -1},
      {"fused_multi_transformer", Computation, None, "", -1},
      {"global_gather", Computation},
      {"global_gather_grad", Computation},
      {"global_scatter", Computation},
      {"global_scatter_grad", Computation},
      {"margin_cross_entropy", Computation},
      {"mp_allreduce_sum", AllReduce, Sum},
      {"p_recv", Receive, None, "peer"},
      {"p_recv_array", Receive, None, "peer"},
      {"p_send", Send, None, "peer"},
      {"p_send_array", Send, None, "peer"},
      {"partial_allgather", AllGather},
      {"partial_recv", Receive, None, "peer"},
      {"partial_send", Send, None, "peer"},
      {"recv_v2", Receive, None, "peer"},
      {"reduce", Reduce, Other, "root_id"},
      {"reduce_scatter", ReduceScatter, Sum},
      {"send_v2", Send, None, "peer"},
  });
}();
static_assert(std::ranges::is_sorted(kCollectives, {}, &CollectiveRow::name));

Reduction reductionFromCode(std::int64_t code) {
  using enum Reduction;
  constexpr std::array kByCode{Sum, Max, Min, Product, Average};
  return code >= 0 && code < std::ssize(kByCode) ? kByCode[code] : Other;
}

std::int32_t smallNumber(const Op& op, std::string_view name, std::int32_t least,
                         std::int32_t fallback) {
  return static_cast<std::int32_t>(std::clamp<std::int64_t>(
      op.integer(name).value_or(fallback), least, std::numeric_limits<std::int32_t>::max()));
}

}  // namespace

std::string_view exchangeName(Exchange kind) {
  constexpr auto kExchangeNames = std::to_array<std::string_view>(
      {"all-reduce", "reduce", "reduce-scatter", "all-gather", "broadcast", "scatter", "all-to-all",
       "barrier", "send", "receive", "computation", "local", "meeting", "joining"});
  return kExchangeNames[static_cast<std::size_t>(kind)];
}

std::string_view reductionName(Reduction reduction) {
  constexpr auto kReductionNames = std::to_array<std::string_view>(
      {"", "sum", "maximum", "minimum", "product", "average", "other"});
  return kReductionNames[static_cast<std::size_t>(reduction)];
}

std::optional<Collective> collectiveOf(const Op& op) {
  if (op.is(Trait::SelfContained) || isInCustomDialect(op.type)) return std::nullopt;
  const std::string_view name = plainName(op);
  const auto* row = std::ranges::lower_bound(kCollectives, name, {}, &CollectiveRow::name);
  if (row == kCollectives.end() || row->name != name) return std::nullopt;
  Collective found{.ring = op.integer("ring_id").value_or(row->defaultRing),
                   .size = smallNumber(op, "nranks", 0, 0),
                   .position = smallNumber(op, "rank", -1, -1),
                   .parts = smallNumber(op, "num", 1, 1),
                   .kind = row->kind,
                   .reduction = row->reduction,
                   .onOwnStream = !op.flag("use_calc_stream", true),
                   .passesShape = op.flag("dynamic_shape")};
  if (found.ring < 0 || (row->kind == Exchange::Computation && found.size == 1))
    return std::nullopt;
  if (!row->partner.empty()) found.partner = smallNumber(op, row->partner, -1, 0);
  if (row->reduction == Reduction::Other)
    found.reduction = reductionFromCode(op.integer("reduce_type").value_or(0));
  return found;
}

}  // namespace proglint
