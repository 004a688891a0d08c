#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "analysis/job/digest.h"
#include "analysis/shapes/shapes.h"
#include "ops/collectives.h"
#include "semantics/busy_lists.h"
#include "semantics/storage.h"

namespace proglint::job {

/// What a tensor holds at one point of a step.
struct Content {
  /// Null until it is read or written.
  const shapes::Tensor* tensor = nullptr;
  /// Of the ops, inputs and parameters that it comes from; 0 for a constant.
  Digest identity = 0;
  /// Those whose values, or gradients, it holds.
  std::span<const std::string_view> parameters;
  bool isGradient = false;
  /// The all-reduces that have summed that gradient over one ring.
  OpId summed;
  OpId summedAgain;
  /// The variables that are parts of this buffer.
  std::span<const VarId> members;
};

/// Follows one step, op by op. Neither names of temporaries nor PIR's numbers mean the same on two
/// ranks, so a tensor is known by whose gradient it is, or else by how it was computed.
class Contents {
 public:
  Contents(Facts& facts, const Shapes& shapes);

  const Content& of(VarId var);
  /// For each op in the order in which they run.
  void apply(const Op& op, const std::optional<Collective>& collective);

 private:
  void write(VarId var, Content content);
  void nameByConvention(VarId var, Content& content);
  void compute(const Op& op, const std::optional<Collective>& collective);
  Content passedOn(const shapes::Tensor& result);
  Content gradientIn(const Op& op, const Slot& output, std::size_t position);
  void noteSum(Content& content, const Op& op) const;
  void passOn(const Op& op);
  void fuse(const Op& op);

  const Program& program_;
  const Storage& storage_;
  const BusyLists& busy_;
  const Shapes& shapes_;
  std::vector<Digest> types_;
  IdMap<VarId, Content> contents_;
  /// Those of the op at hand.
  std::vector<Content> operands_;
  Arena arena_;
};

}  // namespace proglint::job
