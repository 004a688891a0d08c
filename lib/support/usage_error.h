#pragma once

#include <stdexcept>

namespace proglint {

/// The user asked for something that cannot be done: a bad flag, config or path. Exit code 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace proglint
