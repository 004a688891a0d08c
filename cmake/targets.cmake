# How this project's own targets are made.

# Most of a source's time goes into templates that its neighbours use too.
if(PROGLINT_BATCHES AND NOT MSVC AND CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 10)
  set(CMAKE_CXX_COMPILER_LAUNCHER
    ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_LIST_DIR}/compile_batch.cmake --)
endif()

# By default GCC spends a fifth of its time on collecting its own garbage, to save little memory.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_compile_options(--param=ggc-min-heapsize=786432)
endif()

function(proglint_warnings target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 /bigobj /constexpr:steps10000000)
  else()
    # Designated initialisers leave out the members whose defaults are wanted.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
      -Wno-sign-conversion -Wno-missing-field-initializers $<$<BOOL:${PROGLINT_WERROR}>:-Werror>)
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
      # It misfires on std::string's own code (GCC bug 105329).
      target_compile_options(${target} PRIVATE -Wno-restrict)
    elseif(CMAKE_CXX_COMPILER_ID MATCHES Clang)
      # Clang reports deprecations inside the templates of GCC 12's library.
      target_compile_options(${target} PRIVATE -Wno-deprecated-declarations)
    endif()
  endif()
endfunction()

# Most of a source's time would go into the same few headers, so they are compiled once. None is
# ours, so that an edit rebuilds only what includes it.
set(PROGLINT_COMMON_HEADERS <algorithm> <array> <filesystem> <functional> <map> <memory> <optional>
  <ostream> <set> <span> <string> <unordered_map> <variant> <vector> <fmt/format.h> <fmt/ranges.h>)

function(proglint_precompile target)
  if(target STREQUAL proglint_support)
    target_precompile_headers(${target} PRIVATE ${PROGLINT_COMMON_HEADERS})
  else()
    target_precompile_headers(${target} REUSE_FROM proglint_support)
  endif()
endfunction()

# Makes lib/<name> a static library of every source below it. Further arguments are what it links.
function(proglint_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lib/${name}/*.cpp)
  add_library(proglint_${name} STATIC ${sources})
  target_include_directories(proglint_${name}
    PUBLIC ${PROJECT_SOURCE_DIR}/lib ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(proglint_${name} PUBLIC ${ARGN})
  proglint_warnings(proglint_${name})
  proglint_precompile(proglint_${name})
endfunction()

# Compiles the files of lib/<name>/<folder> into that library. The header "<name>/<folder>.h"
# then declares, in namespace proglint::<folder>, one function a file (a-1.2.tsv gives a_1_2())
# and all(), which lists them by their paths in the folder. With CONSTANT, the header holds the
# functions themselves and no all(), so that the compiler can read the files.
function(proglint_embed name folder)
  set(root ${PROJECT_SOURCE_DIR}/lib/${name}/${folder})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${root}/*)
  set(stem ${PROJECT_BINARY_DIR}/generated/${name}/${folder})
  set(part header)
  if(CONSTANT IN_LIST ARGN)
    set(part constants)
  endif()
  execute_process(
    COMMAND ${CMAKE_COMMAND} -DSTEM=${stem} -DNAMESPACE=${folder} -DROOT=${root} "-DFILES=${files}"
      -DPART=${part} -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    COMMAND_ERROR_IS_FATAL ANY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  if(part STREQUAL constants)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
    return()
  endif()
  add_custom_command(
    OUTPUT ${stem}.cc
    COMMAND ${CMAKE_COMMAND} -DSTEM=${stem} -DNAMESPACE=${folder} -DROOT=${root} "-DFILES=${files}"
      -DPART=source -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    VERBATIM)
  target_sources(proglint_${name} PRIVATE ${stem}.cc)
  set_source_files_properties(${stem}.cc PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
