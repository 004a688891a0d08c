#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "config/config.h"
#include "config/file_policy.h"

namespace proglint {

/// `path` from `folder`, both absolute and normal; nothing if it lies elsewhere.
std::optional<std::string> pathWithin(const std::filesystem::path& folder,
                                      const std::filesystem::path& path);

/// Finds the config and the settings of each path. Each folder is looked into once and each config
/// is read once. For one thread; any call throws UsageError for a bad config.
class Workspace {
 public:
  /// `configFile`, if not empty, serves every path. `flags` go on top of each config.
  Workspace(const std::string& configFile, bool isolated, SettingsLayer flags = {});

  FilePolicy lookUp(const std::string& path);
  bool excludes(const std::string& path);
  /// As in PathNames. It reads no config.
  [[nodiscard]] std::string nameInRepository(const std::string& path) const;
  /// Without `.` and `..`.
  [[nodiscard]] std::filesystem::path absoluteFolder(const std::filesystem::path& folder) const;

 private:
  struct Folder {
    /// Each ends in `/` or is empty.
    PathNames prefixes;
    std::shared_ptr<const Config> config;
  };

  const Folder& folderOf(const std::filesystem::path& path);
  std::shared_ptr<const Config> nearestConfig(const std::filesystem::path& folder);
  std::shared_ptr<const Config> loadConfig(const std::filesystem::path& file) const;
  std::shared_ptr<const Settings> settingsOf(const Config* config, std::string_view path,
                                             bool withFlags);

  std::filesystem::path working_;
  /// The Git repository around the working folder.
  std::optional<std::filesystem::path> repository_;
  bool searches_;
  std::shared_ptr<const Config> givenConfig_;
  SettingsLayer flags_;
  std::unordered_map<std::string, Folder> folders_;
  std::unordered_map<std::string, std::shared_ptr<const Config>> nearest_;
  std::map<std::vector<const SettingsLayer*>, std::shared_ptr<const Settings>> settings_;
};

}  // namespace proglint
