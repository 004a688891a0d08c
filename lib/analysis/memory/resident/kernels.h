#pragma once

#include <vector>

#include "analysis/shapes/shapes.h"
#include "ops/kernel_memory.h"

namespace proglint {

/// How each op of an export runs in the CPU predictor. It does not depend on sizes.
class PredictorKernels {
 public:
  explicit PredictorKernels(Facts& facts);

  [[nodiscard]] const KernelMemory& of(const Op& op) const { return kernels_[op.typeIndex]; }
  /// The operand whose memory the result gets if nothing reads it later; or none.
  [[nodiscard]] VarId inPlaceOperand(const Op& op) const { return inPlace_[op.id]; }
  /// For an op that the default passes fuse into an earlier one, the result of that one; or none.
  [[nodiscard]] VarId fusedOperand(const Op& op) const { return fused_[op.id]; }
  /// Whether oneDNN keeps a copy of its weights: a convolution, or a product with a bias.
  [[nodiscard]] bool reordersWeights(const Op& op) const { return reordersWeights_[op.id]; }
  /// The filters that those passes multiply by a batch norm's scale.
  [[nodiscard]] const std::vector<VarId>& foldedFilters() const { return foldedFilters_; }

 private:
  void findInPlace(Facts& facts);
  void findFusions(Facts& facts);

  std::vector<KernelMemory> kernels_;
  IdMap<OpId, VarId> inPlace_;
  IdMap<OpId, VarId> fused_;
  IdMap<OpId, bool> reordersWeights_;
  std::vector<VarId> foldedFilters_;
};

/// The result that is an op's purpose, or none.
VarId mainResult(const Op& op);

/// What a convolution or a matrix product takes as its data, and as its weights.
VarId dataOperand(const Op& op);
VarId weightOperand(const Op& op);

/// Whether oneDNN puts the channels last for this convolution. It has no such kernel for a dilated
/// depthwise one.
bool wantsChannelsLast(const Op& convolution, const Shapes& shapes);

/// 0 for a list, and if it is not known.
std::int64_t bytesOf(const Shapes& shapes, VarId var);

/// For each variable its bytes, or those of its members if it is a list.
IdMap<VarId, std::int64_t> bytesWithMembers(const Program& program, const Shapes& shapes);

/// What the op's plain CPU kernel allocates for itself.
std::int64_t workspaceBytes(const Op& op, const KernelMemory& kernel, const Shapes& shapes,
                            const IdMap<VarId, std::int64_t>& sizes);

}  // namespace proglint
