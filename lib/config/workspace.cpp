#include "config/workspace.h"

#include <utility>

#include "support/files.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> repositoryAround(fs::path folder) {
  std::error_code absent;
  for (; !fs::exists(folder / ".git", absent); folder = folder.parent_path()) {
    if (!folder.has_relative_path()) return std::nullopt;
  }
  return folder;
}

std::string asPrefix(const std::string& folder) {
  if (folder == ".") return "";
  return folder.ends_with('/') ? folder : folder + '/';
}

/// Absolute where no relative path exists, as between the drives of Windows.
std::string pathFrom(const fs::path& folder, const fs::path& path) {
  const fs::path relative = path.lexically_relative(folder);
  return fromPath(relative.empty() ? path : relative);
}

}  // namespace

std::optional<std::string> pathWithin(const fs::path& folder, const fs::path& path) {
  const fs::path relative = path.lexically_relative(folder);
  if (relative.empty() || *relative.begin() == "..") return std::nullopt;
  return fromPath(relative);
}

Workspace::Workspace(const std::string& configFile, bool isolated, SettingsLayer flags)
    : searches_(configFile.empty() && !isolated), flags_(std::move(flags)) {
  if (isolated && !configFile.empty())
    throw UsageError("--config and --isolated cannot be used together");
  std::error_code error;
  working_ = fs::current_path(error);
  if (error) throw UsageError("cannot read the working folder: " + error.message());
  repository_ = repositoryAround(working_);
  if (!configFile.empty()) givenConfig_ = loadConfig(toPath(configFile));
}

fs::path Workspace::absoluteFolder(const fs::path& folder) const {
  fs::path absolute = (working_ / folder / "").lexically_normal().parent_path();
  // The working folder is known with its links resolved, and the user may have typed them.
  if (folder.is_absolute() && !pathWithin(repository_.value_or(working_), absolute)) {
    std::error_code unreadable;
    fs::path resolved = fs::canonical(absolute, unreadable);
    if (!unreadable) return resolved;
  }
  return absolute;
}

std::shared_ptr<const Config> Workspace::loadConfig(const fs::path& file) const {
  Config config = readConfig(file);
  config.folder = absoluteFolder(file.parent_path());
  return std::make_shared<const Config>(std::move(config));
}

std::shared_ptr<const Config> Workspace::nearestConfig(const fs::path& folder) {
  std::vector<std::string> passed;
  std::shared_ptr<const Config> config;
  for (fs::path at = folder;; at = at.parent_path()) {
    std::string name = fromPath(at);
    if (const auto known = nearest_.find(name); known != nearest_.end()) {
      config = known->second;
      break;
    }
    passed.push_back(std::move(name));
    const fs::path file = at / kConfigFileName;
    if (std::error_code absent; fs::exists(file, absent)) {
      config = loadConfig(toPath(pathWithin(working_, file).value_or(fromPath(file))));
    }
    if (config || !at.has_relative_path()) break;
  }
  for (std::string& name : passed) nearest_.emplace(std::move(name), config);
  return config;
}

const Workspace::Folder& Workspace::folderOf(const fs::path& path) {
  const fs::path typed = path.parent_path();
  const auto [place, isNew] = folders_.try_emplace(fromPath(typed));
  Folder& folder = place->second;
  if (!isNew) return folder;
  const fs::path absolute = absoluteFolder(typed);
  folder.config = searches_ ? nearestConfig(absolute) : givenConfig_;
  // An export in a scratch folder is still held to the rules of the project that checks it.
  if (searches_ && !folder.config) folder.config = nearestConfig(working_);
  const fs::path& configFolder = folder.config ? folder.config->folder : working_;
  const std::string whole = fromPath(absolute);
  const auto inRepository = pathWithin(repository_.value_or(working_), absolute);
  const std::string inConfig = pathFrom(configFolder, absolute);
  std::string stable = inConfig;
  if (repository_ && inRepository) {
    stable = *inRepository;
  } else if (folder.config && !pathWithin(configFolder, absolute)) {
    stable = pathFrom(working_, absolute);
  }
  folder.prefixes = {.absolute = asPrefix(whole),
                     .inConfig = asPrefix(inConfig),
                     .inRepository = asPrefix(inRepository.value_or(whole)),
                     .stable = asPrefix(stable)};
  return folder;
}

std::shared_ptr<const Settings> Workspace::settingsOf(const Config* config, std::string_view path,
                                                      bool withFlags) {
  std::vector<const SettingsLayer*> layers;
  if (config != nullptr) {
    layers.push_back(&config->top);
    for (const Override& special : config->overrides) {
      if (matchesAnyPattern(special.paths, path)) layers.push_back(&special.layer);
    }
  }
  if (withFlags) layers.push_back(&flags_);
  std::shared_ptr<const Settings>& known = settings_[layers];
  if (!known) {
    Settings settings;
    for (const SettingsLayer* layer : layers) layer->applyTo(settings);
    known = std::make_shared<const Settings>(std::move(settings));
  }
  return known;
}

FilePolicy Workspace::lookUp(const std::string& path) {
  const fs::path file = toPath(path);
  const auto& [prefixes, config] = folderOf(file);
  const std::string name = fromPath(file.filename());
  const PathNames names{prefixes.absolute + name, prefixes.inConfig + name,
                        prefixes.inRepository + name, prefixes.stable + name};
  return {names, config, settingsOf(config.get(), names.inConfig, true),
          settingsOf(config.get(), names.inConfig, false)};
}

std::string Workspace::nameInRepository(const std::string& path) const {
  const fs::path file = toPath(path);
  const fs::path absolute = absoluteFolder(file.parent_path()) / file.filename();
  return pathWithin(repository_.value_or(working_), absolute).value_or(fromPath(absolute));
}

bool Workspace::excludes(const std::string& path) {
  const fs::path file = toPath(path);
  const auto& [prefixes, config] = folderOf(file);
  return config && !config->exclude.empty() &&
         matchesAnyPattern(config->exclude, prefixes.inConfig + fromPath(file.filename()));
}

}  // namespace proglint
