# Without libFuzzer the entry point is only compiled, so that the compiler and clang-tidy see it.
add_library(proglint_fuzz_entry OBJECT fuzzer.cpp)
target_include_directories(proglint_fuzz_entry PRIVATE ..)
proglint_warnings(proglint_fuzz_entry)

if(PROGLINT_SANITIZE MATCHES "fuzzer")
  file(GLOB helpers ../testing/*.cpp)
  list(FILTER helpers EXCLUDE REGEX "/(main|json_schema)\\.cpp$")
  add_executable(proglint_fuzz ${helpers})
  target_include_directories(proglint_fuzz PRIVATE ..)
  target_compile_definitions(proglint_fuzz PRIVATE PROGLINT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(proglint_fuzz PRIVATE proglint_fuzz_entry proglint_cli)
  target_link_options(proglint_fuzz PRIVATE -fsanitize=fuzzer)
endif()
