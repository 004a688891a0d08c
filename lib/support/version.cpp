#include "support/version.h"

namespace proglint {

std::string_view toolVersion() { return PROGLINT_VERSION; }

}  // namespace proglint
