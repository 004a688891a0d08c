#include <csignal>
#include <cstdlib>
#include <iostream>
#include <string_view>

#include "cli/heap.h"
#include "cli/run.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <filesystem>
#else
#include <unistd.h>
#endif

namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

int runOnStandardStreams(std::vector<std::string> arguments, bool outIsTerminal,
                         bool errIsTerminal) {
  // Standard input may be read on any thread, and must not flush the output from there.
  std::cin.tie(nullptr);
  const bool capable = environment("TERM") != "dumb";
  proglint::Console console{std::cin, std::cout, std::cerr};
  console.wantsColor = outIsTerminal && capable && environment("NO_COLOR").empty();
  console.wantsProgress = errIsTerminal && capable;
  return proglint::runProglint(std::move(arguments), console);
}

}  // namespace

#ifdef _WIN32

namespace {

bool enableEscapeCodes(DWORD stream) {
  const HANDLE handle = GetStdHandle(stream);
  DWORD mode = 0;
  return GetConsoleMode(handle, &mode) != 0 &&
         SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

}  // namespace

int wmain(int argc, wchar_t** argv) {
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
  std::vector<std::string> arguments;
  for (int i = 1; i < argc; ++i) {
    const std::u8string utf8 = std::filesystem::path(argv[i]).u8string();
    arguments.emplace_back(utf8.begin(), utf8.end());
  }
  const UINT codePage = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  const int code = runOnStandardStreams(std::move(arguments), enableEscapeCodes(STD_OUTPUT_HANDLE),
                                        enableEscapeCodes(STD_ERROR_HANDLE));
  SetConsoleOutputCP(codePage);
  return code;
}

#else

int main(int argc, char** argv) {
  // A write then fails with an error, so the run can clean up and choose its exit code.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  if (argc > 2) proglint::preferHugePages({argv + 2, argv + argc});
  const int code = runOnStandardStreams({argv + 1, argv + argc}, isatty(STDOUT_FILENO) != 0,
                                        isatty(STDERR_FILENO) != 0);
  // The static destructors would only free memory.
  std::cout.flush();
  std::_Exit(code);
}

#endif
