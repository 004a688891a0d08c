#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <iosfwd>
#include <mutex>

namespace proglint {

/// Calls `work` with each number below `count`, in rising order, on up to `jobs` threads (0 for one
/// a core), of which the caller's is one. `work` must not throw.
void forEachInParallel(std::size_t count, std::size_t jobs,
                       const std::function<void(std::size_t)>& work);

/// "checked 12 of 900 files" on one line of a terminal, once a run has taken a while. It is erased
/// with this object.
class ProgressLine {
 public:
  using Clock = std::chrono::steady_clock;

  /// Silent if `terminal` is null.
  ProgressLine(std::ostream* terminal, std::size_t total,
               Clock::duration delay = std::chrono::milliseconds(500));
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// From any thread.
  void advance();

 private:
  std::ostream* terminal_;
  std::size_t total_;
  std::mutex mutex_;
  Clock::time_point nextUpdate_;
  std::size_t done_ = 0;
  std::size_t width_ = 0;
};

}  // namespace proglint
