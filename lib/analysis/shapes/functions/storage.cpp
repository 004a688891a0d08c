// Ops on where values are kept: shared buffers, sparse tensors and the tables of parameter servers.

#include <algorithm>
#include <array>

#include "analysis/shapes/functions/families.h"

namespace proglint::shapes {
namespace {

void passListOn(Call& call) {
  SmallVector<Tensor> same;
  for (const Tensor& each : call.list("X")) same.add(each);
  call.outList("Out", same);
}

/// `XOut` gets the memory, and `Out` the type and shape too, where the op says so.
void shareBuffers(Call& call) {
  const auto given = call.list("X");
  const auto shares = call.op.integers("share_dims_and_dtype");
  const auto results = call.op.output("Out");
  for (std::size_t i = 0; i < std::min({given.size(), shares.size(), results.size()}); ++i) {
    if (shares[i] != 0) call.write(results[i], Call::like(given[i]));
  }
}

/// A row of the table for each id. Most of these ops take ids with a last dimension of 1.
void outRows(Call& call, Key slot, const Dims& widths, DataType type, bool dropsLast) {
  if (widths.empty()) throw Abandoned{Cause::Fault};
  SmallVector<Tensor> rows;
  for (const Tensor& ids : call.list("Ids")) {
    requireRank(call, ids, 1, kMaxRank);
    Dims dims = ids.dims.first(ids.rank() - (dropsLast ? 1 : 0));
    dims.add(widths[std::min(rows.size(), widths.size() - 1)]);
    rows.add(call.tensor(type, dims));
  }
  call.outList(slot, rows);
}

void pullRows(Call& call) {
  const bool extended = call.name == "pull_box_extended_sparse";
  const Key width = call.name.starts_with("pull_sparse") ? Key("EmbeddingDim", "embedding_dim")
                                                         : Key(extended ? "emb_size" : "size");
  outRows(call, "Out", call.constants({width}), DataType::Float32, call.name != "pull_sparse_v2");
  if (extended)
    outRows(call, "OutExtend", call.constants({"emb_extended_size"}), DataType::Float32, true);
}

void lookUpOnServers(Call& call) {
  const Tensor table = ranked(call, "W", 2);
  const bool dropsLast = call.text("lookup_table_version", "lookup_table") == "lookup_table";
  outRows(call, "Outputs", {table.dims[1]}, table.dataType, dropsLast);
}

/// How many axes are sparse is not followed, so the result's rank is the declared one.
void sparseValues(Call& call) {
  if (call.op.writes.empty()) throw Abandoned{Cause::Fault};
  call.assume();
  const Tensor x = call.in("X");
  const std::size_t rank = call.program[call.op.writes.front()].type.dims.size();
  if (rank == 0 || rank > x.rank() + 1) throw Abandoned{};
  Dims dims{call.dataDependent()};
  dims.append(x.dims.last(rank - 1));
  call.out(x.dataType, dims);
}

/// The type of the indices is not followed, and Paddle declares int32 even where they are int64.
void sparseIndices(Call& call) {
  call.assume();
  call.out(DataType::Int64, {call.dataDependent(), call.dataDependent()});
}

}  // namespace

Families storageOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"shadow_feed_tensors", passListOn},
      {"share_buffer", shareBuffers},
      {"pull_sparse pull_sparse_v2 pull_box_sparse pull_box_extended_sparse pull_gpups_sparse",
       pullRows},
      {"distributed_lookup_table", lookUpOnServers},
      {"values_coo_sp values_csr_sp sparse_values", sparseValues},
      {"indices_sp sparse_indices", sparseIndices},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
