#pragma once

#include <future>
#include <optional>
#include <string>
#include <string_view>

#include "compare/signature.h"

namespace proglint {

/// The file of `--interface`: an earlier export, or the output of `summary --format json`. It is
/// read once, by the first thread that asks.
class SavedInterface {
 public:
  explicit SavedInterface(std::string file);

  /// Of several programs in a summary, takes the one whose path ends most like `programPath`;
  /// nothing if there is no single one. Throws UsageError.
  [[nodiscard]] std::optional<ModelSignature> signatureFor(std::string_view programPath) const;

  const std::string path;

 private:
  struct Content;

  std::shared_future<std::shared_ptr<const Content>> content_;
};

}  // namespace proglint
