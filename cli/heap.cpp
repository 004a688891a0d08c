#include "cli/heap.h"

#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <string_view>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace proglint {

#ifdef __GLIBC__
namespace {

/// Clearing a huge page takes longer than the few page faults that such files cause.
bool namesOnlySmallFiles(std::span<char* const> arguments) {
  off_t allowed = 16 << 10;
  for (const char* argument : arguments) {
    if (std::string_view(argument).starts_with("--")) continue;
    struct stat file {};
    if (stat(argument, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size > allowed)
      return false;
    allowed -= file.st_size;
  }
  return true;
}

}  // namespace
#endif

void preferHugePages([[maybe_unused]] std::span<char* const> arguments) {
#ifdef __GLIBC__
  if (namesOnlySmallFiles(arguments)) return;
  // Advice holds only for addresses that are mapped already, so the heap grows once, by far more
  // than most runs touch. That is free, unless the address space has a cap.
  constexpr int kReserved = 2000 << 20;
  constexpr int kUsualGrowth = 128 << 10;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit cap{};
    if (getrlimit(resource, &cap) != 0 || cap.rlim_cur != RLIM_INFINITY) return;
  }
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  mallopt(M_TOP_PAD, kReserved);
  char* const start = static_cast<char*>(sbrk(0));
  void* volatile forcesGrowth = std::malloc(std::size_t{2} * kUsualGrowth);
  const auto unused = reinterpret_cast<std::uintptr_t>(forcesGrowth);
  std::free(forcesGrowth);
  mallopt(M_TOP_PAD, kUsualGrowth);
  madvise(start, static_cast<char*>(sbrk(0)) - start, MADV_HUGEPAGE);
  // What lies before the first huge page is taken and left untouched, to spare its page faults.
  constexpr std::size_t kHugePage = std::size_t{2} << 20U;
  [[maybe_unused]] static void* const volatile passedOver =
      std::malloc(kHugePage - unused % kHugePage);
#endif
}

}  // namespace proglint
