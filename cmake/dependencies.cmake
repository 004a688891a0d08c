# Each library comes from the system if it is there, and otherwise from a pinned release.
include(FetchContent)
if(POLICY CMP0135)
  cmake_policy(SET CMP0135 NEW)
endif()

macro(proglint_find command)
  if(NOT PROGLINT_FETCH STREQUAL always)
    cmake_language(CALL ${command} ${ARGN})
  endif()
endmacro()

# Downloads a release from GitHub and sets <name>_SOURCE_DIR, without running its CMake files.
macro(proglint_fetch name repository tag sha256)
  if(PROGLINT_FETCH STREQUAL never)
    message(FATAL_ERROR "${name} is not installed; docs/install.md lists the packages")
  endif()
  message(STATUS "Fetching ${name} ${tag}")
  FetchContent_Declare(${name} URL https://github.com/${repository}/archive/refs/tags/${tag}.tar.gz
    URL_HASH SHA256=${sha256} SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${name})
endmacro()

function(proglint_headers target folder)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${folder})
endfunction()

find_package(Threads REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/protobuf.cmake)

proglint_find(find_package CLI11 2.1 QUIET)
if(NOT TARGET CLI11::CLI11)
  proglint_fetch(cli11 CLIUtils/CLI11 v2.4.2
    f2d893a65c3b1324c50d4e682c0cdc021dd0477ae2c048544f39eed6654b699a)
  proglint_headers(CLI11::CLI11 ${cli11_SOURCE_DIR}/include)
endif()

# As headers alone, fmt would be compiled again in every source.
proglint_find(find_package fmt 9 QUIET)
if(NOT TARGET fmt::fmt)
  proglint_fetch(fmt fmtlib/fmt 11.2.0
    bc23066d87ab3168f27cef3e97d545fa63314f5c79df5ea444d41d56f962c6af)
  add_library(proglint_fmt STATIC ${fmt_SOURCE_DIR}/src/format.cc)
  target_include_directories(proglint_fmt SYSTEM PUBLIC ${fmt_SOURCE_DIR}/include)
elseif(PROGLINT_STATIC AND fmt_VERSION VERSION_LESS 10)
  add_library(proglint_fmt STATIC ${CMAKE_CURRENT_LIST_DIR}/static_fmt.cc)
  target_include_directories(proglint_fmt SYSTEM PUBLIC
    $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
else()
  add_library(proglint_fmt INTERFACE)
  target_link_libraries(proglint_fmt
    INTERFACE $<IF:$<BOOL:${PROGLINT_STATIC}>,fmt::fmt-header-only,fmt::fmt>)
endif()
add_library(proglint::fmt ALIAS proglint_fmt)

proglint_find(find_package nlohmann_json 3.11 QUIET)
if(NOT TARGET nlohmann_json::nlohmann_json)
  proglint_fetch(json nlohmann/json v3.11.3
    0d8ef5af7f9794e3263480193c491549b2ba6cc74bb018906202ada498a79406)
  proglint_headers(nlohmann_json::nlohmann_json ${json_SOURCE_DIR}/include)
endif()

proglint_find(find_path RAPIDJSON_INCLUDE_DIR rapidjson/reader.h)
if(NOT RAPIDJSON_INCLUDE_DIR)
  proglint_fetch(rapidjson Tencent/rapidjson v1.1.0
    bf7ced29704a1e696fbccf2a2b4ea068e7774fa37f6d7dd4039d0787f8bed98e)
  set(RAPIDJSON_INCLUDE_DIR ${rapidjson_SOURCE_DIR}/include)
endif()
proglint_headers(proglint::rapidjson ${RAPIDJSON_INCLUDE_DIR})

# One source includes it, so its headers do, whatever library the system has made of it.
proglint_find(find_path TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h)
if(NOT TOMLPLUSPLUS_INCLUDE_DIR)
  proglint_fetch(tomlplusplus marzer/tomlplusplus v3.4.0
    8517f65938a4faae9ccf8ebb36631a38c1cadfb5efa85d9a72e15b9e97d25155)
  set(TOMLPLUSPLUS_INCLUDE_DIR ${tomlplusplus_SOURCE_DIR}/include)
endif()
proglint_headers(proglint::toml ${TOMLPLUSPLUS_INCLUDE_DIR})

# Makes `target` of a C library that only the system can give. Further arguments are the libraries
# that its static form needs; unless all of them are static too, it is linked as the system likes.
function(proglint_system_library target name header package)
  find_path(PROGLINT_${name}_INCLUDE_DIR ${header} HINTS /opt/homebrew/opt/lib${name}/include
    /usr/local/opt/lib${name}/include)
  find_library(PROGLINT_${name}_LIBRARY ${name} HINTS ${PROGLINT_${name}_INCLUDE_DIR}/../lib)
  if(NOT PROGLINT_${name}_INCLUDE_DIR OR NOT PROGLINT_${name}_LIBRARY)
    message(FATAL_ERROR "lib${name} is not installed, and is never downloaded. Debian's package is "
      "${package}; docs/install.md lists the others")
  endif()
  set(libraries ${PROGLINT_${name}_LIBRARY})
  if(PROGLINT_STATIC AND CMAKE_SYSTEM_NAME STREQUAL Linux)
    set(archives)
    foreach(part ${name} ${ARGN})
      find_library(PROGLINT_${part}_ARCHIVE lib${part}.a)
      list(APPEND archives ${PROGLINT_${part}_ARCHIVE})
    endforeach()
    if(archives MATCHES "([A-Za-z0-9_]+)-NOTFOUND")
      message(WARNING "proglint will need the shared lib${name}: ${CMAKE_MATCH_1} was not found")
      set(PROGLINT_NEEDS_SHARED_LIBRARIES ON PARENT_SCOPE)
    else()
      set(libraries ${archives})
    endif()
  endif()
  proglint_headers(${target} ${PROGLINT_${name}_INCLUDE_DIR})
  target_link_libraries(${target} INTERFACE ${libraries})
endfunction()

proglint_system_library(proglint::yaml yaml yaml.h libyaml-dev)
# Its zip reader calls all five, whichever formats are enabled.
proglint_system_library(proglint::archive archive archive.h libarchive-dev z bz2 lzma zstd nettle)

if(PROGLINT_TESTS)
  proglint_find(find_package Catch2 QUIET)
  if(NOT TARGET Catch2::Catch2)
    proglint_fetch(catch2 catchorg/Catch2 v2.13.10
      d54a712b7b1d7708bc7a819a8e6e47b2fde9536f487b89ccbca295072a7d9943)
    proglint_headers(Catch2::Catch2 ${catch2_SOURCE_DIR}/single_include)
  endif()
  proglint_find(find_path VALIJSON_INCLUDE_DIR valijson/validator.hpp)
  if(NOT VALIJSON_INCLUDE_DIR)
    proglint_fetch(valijson tristanpenman/valijson v1.0.2
      35d86e54fc727f1265226434dc996e33000a570f833537a25c8b702b0b824431)
    set(VALIJSON_INCLUDE_DIR ${valijson_SOURCE_DIR}/include CACHE PATH "" FORCE)
  endif()
endif()
