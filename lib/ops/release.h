#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/program.h"
#include "ops/schema.h"

namespace proglint {

/// A release of Paddle: one folder of lib/ops/releases.
struct Release {
  /// As users write it: "2.6".
  std::string_view name;
  /// As a ProgramDesc stores it, for the first patch: major * 10^6 + minor * 10^3.
  std::int64_t version = 0;
  /// A release that has no PIR has no table for it.
  std::string_view descTable;
  std::string_view pirTable;

  [[nodiscard]] std::int64_t majorVersion() const { return version / 1'000'000; }
};

/// Oldest first.
std::span<const Release> allReleases();
std::vector<std::string> releaseNames();
/// Null if there is none.
const Release* findRelease(std::string_view name);

/// One release's ops in one program format.
class OpSet {
 public:
  OpSet(const Release& release, bool pir) : release_(&release), pir_(pir) {}
  /// That of `chosen`, or else of the release that is nearest to the program's exporter.
  static OpSet of(const Program& program, const Release* chosen);
  static OpSet newestPir() { return {allReleases().back(), true}; }

  [[nodiscard]] const Release& release() const { return *release_; }
  /// Null if there is none; otherwise valid for the whole run. PIR types carry their dialect:
  /// `pd_op.conv2d`.
  [[nodiscard]] const OpSchema* find(std::string_view type) const;
  /// Sorted.
  [[nodiscard]] std::vector<std::string_view> types() const;

 private:
  [[nodiscard]] std::string_view rows() const;

  const Release* release_;
  bool pir_;
};

}  // namespace proglint
