#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace proglint {

/// The ranks that share one communicator. Other ranks may have another under the same id.
struct RingMembers {
  std::int64_t ring = 0;
  /// In the order in which `root` and `peer` count them.
  std::vector<std::int64_t> ranks;
};

/// A model for each rank. Their programs are loaded one by one, and never held all at once.
struct Job {
  struct Rank {
    std::int64_t number = 0;
    std::string path;
    /// Empty if none was given.
    std::string startupPath;
  };

  /// By number, which may have gaps.
  std::vector<Rank> ranks;
  /// Those whose file or folder is there, and holds no program.
  std::vector<Rank> vacant;
  /// The most ranks that a name such as `rank0_of_8.json` gives; 0 if none does.
  std::int64_t statedSize = 0;
  /// What the user has said about the groups.
  std::vector<RingMembers> groups;
};

}  // namespace proglint
