#pragma once

#include <memory>

#include "config/config.h"
#include "config/path_names.h"

namespace proglint {

/// What the user has said about one file. By default, nothing.
struct FilePolicy {
  PathNames names;
  /// Null if there is none.
  std::shared_ptr<const Config> config;
  std::shared_ptr<const Settings> settings = std::make_shared<const Settings>();
  /// The same without the flags: what another command would go by.
  std::shared_ptr<const Settings> configured = settings;
};

}  // namespace proglint
