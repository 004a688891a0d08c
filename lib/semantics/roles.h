#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "semantics/facts.h"

namespace proglint {

/// The value of an `op_role` attribute.
struct RoleMask {
  enum Bit : std::uint16_t {
    Backward = 0x1,
    Optimize = 0x2,
    Rpc = 0x4,
    Dist = 0x8,
    LearningRate = 0x10,
    Loss = 0x100,
    NotSpecified = 0x1000,
  };

  std::int64_t bits = 0;

  [[nodiscard]] bool has(Bit bit) const { return (bits & bit) != 0; }
  /// Forward has no bit of its own.
  [[nodiscard]] bool isForward() const {
    return (bits & (Backward | Optimize | Rpc | Dist | LearningRate | NotSpecified)) == 0;
  }
  /// One of the ten values that Paddle accepts.
  [[nodiscard]] bool isValid() const;
  /// "forward", "backward", "optimize", "rpc", "dist", "lr_sched", "loss", "not_specified".
  [[nodiscard]] std::vector<std::string_view> names() const;
};

enum class ProgramKind : std::uint8_t { Inference, Training, Startup, Partial };

/// "inference", "training", "startup" or "partial".
std::string_view programKindName(ProgramKind kind);

struct ParameterGradient {
  /// The backward op whose `op_role_var` lists them.
  OpId op;
  /// The variables are none if the names are not declared.
  std::string_view parameterName;
  std::string_view gradientName;
  VarId parameter;
  VarId gradient;
};

class Roles {
 public:
  explicit Roles(Facts& facts);

  /// Nothing for an op with no role.
  [[nodiscard]] std::optional<RoleMask> of(OpId op) const { return masks_[op]; }
  [[nodiscard]] bool anyOpHasOne() const { return any_; }
  /// In program order. A parameter is there as often as it is listed.
  [[nodiscard]] const std::vector<ParameterGradient>& pairs() const { return pairs_; }
  [[nodiscard]] ProgramKind kind() const { return kind_; }
  /// An inference program with feed or fetch ops, as opposed to a dump of one still being built.
  [[nodiscard]] bool isExport() const { return isExport_; }

 private:
  IdMap<OpId, std::optional<RoleMask>> masks_;
  std::vector<ParameterGradient> pairs_;
  ProgramKind kind_ = ProgramKind::Inference;
  bool any_ = false;
  bool isExport_ = false;
};

}  // namespace proglint
