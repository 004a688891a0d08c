#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "analysis/job/rank.h"
#include "judge/batch.h"

namespace proglint {

/// What is kept of each program of a job. Ranks with equal files share all of it, and those that
/// differ only in their rings and peers share the work of sizing their memory.
class RankStore {
 public:
  explicit RankStore(bool withMemory) : withMemory_(withMemory) {}

  /// From any thread.
  void add(Facts& facts, const FileReport& report);
  /// Once all are added.
  [[nodiscard]] const job::Rank& at(const std::string& path) const { return *byPath_.at(path); }

 private:
  /// The settings give the sizes of the inputs.
  using Key = std::pair<const Settings*, job::Digest>;

  template <class Value, class Make>
  Value remembered(std::map<Key, Value>& known, const Key& key, const Make& make);

  bool withMemory_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const job::Rank>> byPath_;
  std::map<Key, std::shared_ptr<const job::Rank>> byContent_;
  std::map<Key, std::optional<job::RankMemory>> memoryBySizes_;
};

}  // namespace proglint
