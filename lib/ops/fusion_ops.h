#pragma once

#include <string_view>

/// The ops of a ProgramDesc that a fused all-reduce is made of.
namespace proglint::fusion_ops {

inline constexpr std::string_view kCoalesce = "coalesce_tensor";
inline constexpr std::string_view kAllReduceSum = "c_allreduce_sum";
/// It does nothing, after the op that writes its input `Dep`.
inline constexpr std::string_view kDepend = "depend";
inline constexpr std::string_view kSyncComputation = "c_sync_calc_stream";
inline constexpr std::string_view kFill = "fill_constant";
inline constexpr std::string_view kDivide = "elementwise_div";

}  // namespace proglint::fusion_ops
