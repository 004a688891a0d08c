#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>

namespace proglint {

/// How a run finds its files and their settings. Every command that takes paths has these flags.
struct RunOptions {
  std::string configFile;
  bool isolated = false;
  bool skipForeign = false;
  /// 0 for one a core.
  std::int64_t jobs = 0;
};

/// The standard streams, so that tests can run a whole command in memory.
struct Console {
  std::istream& in;
  /// For reports.
  std::ostream& out;
  /// For everything else.
  std::ostream& err;
  /// `out` is a terminal, and the environment does not forbid colour.
  bool wantsColor = false;
  /// `err` is a terminal.
  bool wantsProgress = false;
  RunOptions options;

  /// One line on `err`, after the name of the tool.
  void tell(std::string_view message) const;
};

}  // namespace proglint
