#pragma once

#include <compare>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "targets/profile.h"

namespace proglint {

struct MinorRelease {
  int majorNumber = 0;
  int minorNumber = 0;

  auto operator<=>(const MinorRelease&) const = default;
};

/// Where an export is going: a release of a runtime or converter on one device, or a list of ops.
struct Target {
  /// For findings: "paddle@2.6", "paddle@2.6:gpu" if a device was asked for, or the list's path.
  std::string label;
  /// "paddle"; empty for a list of ops.
  std::string_view name;
  MinorRelease release;
  /// Empty if the target does not tell devices apart.
  std::string_view device;
  /// Paddle's executor, or its predictor with the optional passes and oneDNN switched off.
  bool plain = false;
  Profile profile;
  /// The text behind `profile`, for a list of ops.
  std::shared_ptr<const std::string> ownText;

  [[nodiscard]] bool isPaddle() const { return name == "paddle"; }
  [[nodiscard]] bool isOpList() const { return name.empty(); }
};

/// By name, then from the oldest release; each on its first device.
std::span<const Target> knownTargets();

/// `paddle` on a CPU, as `:plain` asks for it.
Target inPlainMode(Target paddle);

/// The releases of the same tool after `target`, from the oldest, on its device.
std::vector<Target> newerReleases(const Target& target);
/// Those before it, from the newest.
std::vector<Target> olderReleases(const Target& target);

/// Whether `text` is to be taken as the path of a list of ops, and not as NAME[@VERSION][:DEVICE].
/// A path in a config file is relative to that file, so its reader has to know.
bool namesOpList(std::string_view text);

/// What a user means by `text`. Throws UsageError, with the known targets or devices, if that is
/// nothing, and with the cause if it is a list of ops that cannot be read.
Target parseTarget(std::string_view text);

}  // namespace proglint
