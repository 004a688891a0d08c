#pragma once

#include <string>
#include <string_view>

#include "edit/fixes/fixer.h"

namespace proglint {

// These replace single words and leave every other byte, comments included, as the user had it.
// `ports` has the new name of each input or output that changed, and "" for one that was removed.

struct RenamedKeys {
  std::string text;
  /// A removed input that the text has shapes for; empty if there is none.
  std::string lostPort;
};

/// Renames the inputs under each `dynamic_shapes` and `trt_dynamic_shapes` of a YAML file.
RenamedKeys renameShapeKeys(std::string_view yaml, const NewNames& ports);

/// Renames the files that are values of a YAML file.
std::string renameFileValues(std::string_view yaml, const NewNames& files);

/// A changed port that a server's config has in a `name` field, in text or binary protobuf. Empty
/// if there is none.
std::string findLostPort(std::string_view config, const NewNames& ports);

}  // namespace proglint
