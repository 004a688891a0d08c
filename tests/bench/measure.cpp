// measure COMMAND...: runs it with its output discarded, and prints its seconds, its peak memory in
// KiB and its exit code. A child of Python would inherit Python's peak, and its cost of starting.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  const auto start = std::chrono::steady_clock::now();
  const pid_t child = fork();
  if (child == 0) {
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    execvp(argv[1], argv + 1);
    _exit(127);
  }
  int status = 0;
  rusage usage{};
  if (wait4(child, &status, 0, &usage) != child) return 2;
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  std::printf("%.6f %ld %d\n", elapsed.count(), usage.ru_maxrss,
              WIFEXITED(status) ? WEXITSTATUS(status) : 128);
}
