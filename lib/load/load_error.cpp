#include "load/load_error.h"

#include <fmt/format.h>

namespace proglint {

void checkLimit(std::uintmax_t count, std::uintmax_t most, std::string_view what) {
  if (count <= most) return;
  throw LoadError(
      LoadError::Cause::Limit, fmt::format("the program has more than {} {}", most, what),
      "real exports are far below this limit, so look for a loop that was unrolled or data "
      "that was stored in the program");
}

}  // namespace proglint
