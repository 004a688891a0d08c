#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "semantics/facts.h"
#include "support/id_lists.h"

namespace proglint::parallel {

enum class EdgeKind : std::uint8_t { Data, WriteAfterRead, WriteAfterWrite };

/// "data", "write-after-read" or "write-after-write".
std::string_view edgeKindName(EdgeKind kind);

/// `to` must wait for `from`, which is an earlier op of the same block.
struct Edge {
  OpId from;
  OpId to;
  /// None stands for `@EMPTY@`.
  VarId variable;
  /// What `to` reads, for a data edge, or else writes. 0 is the value that the block starts with.
  std::uint32_t version = 0;
  EdgeKind kind = EdgeKind::Data;
};

/// The graph of each block on one device. Replicas are alike, so one is kept for any number.
class DependencyGraph {
 public:
  explicit DependencyGraph(Facts& facts);

  /// In the order of `to`.
  [[nodiscard]] std::span<const Edge> edges() const { return edges_; }
  [[nodiscard]] std::size_t count(EdgeKind kind) const;
  /// The ops that make the versions of `var`, block by block.
  [[nodiscard]] std::span<const OpId> writers(VarId var) const { return writers_[var]; }
  /// One for each write, and one for each variable that a block reads before it writes it.
  [[nodiscard]] std::size_t versionCount() const { return versionCount_; }

 private:
  std::vector<Edge> edges_;
  IdLists<VarId, OpId> writers_;
  std::size_t versionCount_ = 0;
};

/// The name that an edge's variable goes by.
std::string_view nameOnEdge(const Program& program, const Edge& edge);

}  // namespace proglint::parallel
