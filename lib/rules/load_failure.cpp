#include "rules/load_failure.h"

#include <array>

namespace proglint {

Diagnostic diagnoseLoadFailure(const LoadError& error) {
  constexpr std::array<std::string_view, 3> kRuleByCause{"wrong-file-kind", "corrupt-program",
                                                         "limit-exceeded"};
  Diagnostic diagnostic{.rule = kRuleByCause[static_cast<std::size_t>(error.cause)],
                        .message = error.what(),
                        .help = error.help};
  if (!error.reason.empty()) {
    const bool wrongKind = error.cause == LoadError::Cause::WrongKind;
    diagnostic.data.emplace_back(wrongKind ? "kind" : "cause", error.reason);
  }
  if (error.byteOffset) diagnostic.data.emplace_back("byte", *error.byteOffset);
  if (error.line) diagnostic.data.emplace_back("line", *error.line);
  return diagnostic;
}

}  // namespace proglint
