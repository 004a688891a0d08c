file(GLOB_RECURSE sources CONFIGURE_DEPENDS testing/*.cpp unit/*.cpp rules/*.cpp cli/*.cpp)
find_path(VALIJSON_INCLUDE_DIR valijson/validator.hpp REQUIRED)

add_executable(proglint_tests ${sources})
target_include_directories(proglint_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(proglint_tests SYSTEM PRIVATE ${VALIJSON_INCLUDE_DIR})
target_link_libraries(proglint_tests PRIVATE proglint_cli Catch2::Catch2)
proglint_warnings(proglint_tests)
proglint_link_as_released(proglint_tests)
set_source_files_properties(testing/paths.cpp
  PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS PROGLINT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_precompile_headers(proglint_tests PRIVATE ${PROGLINT_COMMON_HEADERS} <nlohmann/json.hpp>
  testing/catch.h)
set_source_files_properties(testing/main.cpp
  PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT MSVC)
  # Optimising assertions would double the time of a build and gain nothing.
  target_compile_options(proglint_tests PRIVATE -O0)
endif()
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  # Catch2's macros use __COUNTER__.
  target_compile_options(proglint_tests PRIVATE -Wno-unknown-warning-option -Wno-c2y-extensions)
endif()

add_test(NAME own COMMAND proglint_tests "~[shared]")
add_test(NAME shared COMMAND proglint_tests "[shared]")
if(NOT EXISTS ${PROJECT_SOURCE_DIR}/../shared/corpus)
  set_tests_properties(shared PROPERTIES SKIP_REGULAR_EXPRESSION "skipped: ")
endif()

add_subdirectory(bench)
add_subdirectory(fuzz)
