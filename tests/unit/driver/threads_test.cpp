#include "driver/threads.h"

#include <sstream>
#include <thread>

#include "testing/catch.h"

namespace proglint {
namespace {

TEST_CASE("each piece of work is done once, and a single one on the caller's thread", "[gate]") {
  std::vector<int> done(500);
  forEachInParallel(done.size(), 4, [&](std::size_t index) { ++done[index]; });
  CHECK(done == std::vector<int>(500, 1));
  std::thread::id worker;
  forEachInParallel(1, 4, [&](std::size_t /*index*/) { worker = std::this_thread::get_id(); });
  CHECK(worker == std::this_thread::get_id());
}

TEST_CASE("the progress line appears only after its delay, and is erased", "[gate]") {
  std::ostringstream terminal;
  ProgressLine(&terminal, 3, std::chrono::hours(1)).advance();
  CHECK(terminal.str().empty());
  ProgressLine(&terminal, 3, std::chrono::hours(0)).advance();
  CHECK(terminal.str() == "\rchecked 1 of 3 files\r" + std::string(20, ' ') + '\r');
}

}  // namespace
}  // namespace proglint
