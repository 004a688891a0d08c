#include "support/version.h"

namespace proglint {

std::string_view toolVersion() { return PROGLINT_VERSION; }

std::string_view withoutPatchNumber(std::string_view version) {
  const std::size_t last = version.rfind('.');
  const bool hasPatch = last != version.find('.') && last + 1 < version.size() &&
                        version.find_first_not_of("0123456789", last + 1) == std::string_view::npos;
  return hasPatch ? version.substr(0, last) : version;
}

}  // namespace proglint
