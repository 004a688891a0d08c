#include "driver/threads.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <ostream>
#include <system_error>
#include <thread>
#include <vector>

namespace proglint {

void forEachInParallel(std::size_t count, std::size_t jobs,
                       const std::function<void(std::size_t)>& work) {
  constexpr std::size_t kMostThreads = 256;
  if (jobs == 0 && count > 1) jobs = std::thread::hardware_concurrency();
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t index = next++; index < count; index = next++) work(index);
  };
  std::vector<std::thread> others;
  others.reserve(std::min({jobs, count, kMostThreads}));
  try {
    while (others.size() + 1 < std::min({jobs, count, kMostThreads})) others.emplace_back(drain);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
    // The system gives no more threads; those that it gave do all the work.
  }
  drain();
  for (std::thread& other : others) other.join();
}

ProgressLine::ProgressLine(std::ostream* terminal, std::size_t total, Clock::duration delay)
    : terminal_(terminal), total_(total) {
  if (terminal_ != nullptr) nextUpdate_ = Clock::now() + delay;
}

ProgressLine::~ProgressLine() {
  if (width_ > 0) *terminal_ << '\r' << std::string(width_, ' ') << '\r' << std::flush;
}

void ProgressLine::advance() {
  if (terminal_ == nullptr) return;
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (++done_ == total_ || now < nextUpdate_) return;
  nextUpdate_ = now + std::chrono::milliseconds(100);
  const std::string line = fmt::format("checked {} of {} files", done_, total_);
  width_ = line.size();
  *terminal_ << '\r' << line << std::flush;
}

}  // namespace proglint
