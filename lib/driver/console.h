#pragma once

#include <iosfwd>

namespace proglint {

/// The standard streams, so that tests can run a whole command in memory.
struct Console {
  std::istream& in;
  /// For reports.
  std::ostream& out;
  /// For everything else.
  std::ostream& err;
  /// `out` is a terminal, and the environment does not forbid colour.
  bool wantsColor = false;
};

}  // namespace proglint
