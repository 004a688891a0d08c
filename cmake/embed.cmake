# Script behind proglint_embed. Takes STEM, NAMESPACE, ROOT, FILES and PART, which is header, source
# or constants.

if(PART STREQUAL constants)
  set(of_bytes "inline ")
  set(of_function "constexpr ")
endif()
set(declarations "")
set(definitions "")
set(entries "")
foreach(path IN LISTS FILES)
  cmake_path(RELATIVE_PATH path BASE_DIRECTORY ${ROOT} OUTPUT_VARIABLE file_name)
  cmake_path(REMOVE_EXTENSION file_name LAST_ONLY OUTPUT_VARIABLE stem)
  string(MAKE_C_IDENTIFIER ${stem} function)
  string(APPEND declarations "std::string_view ${function}();\n")
  string(APPEND entries "{\"${file_name}\", ${function}()},")
  if(NOT PART STREQUAL header)
    # One by one, because MSVC limits the length of a string literal.
    file(READ ${path} hex HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
    string(APPEND definitions "${of_bytes}constexpr char ${function}_bytes[] = {${bytes}0};\n"
      "${of_function}std::string_view ${function}() {\n"
      "return {${function}_bytes, sizeof(${function}_bytes) - 1};\n}\n")
  endif()
endforeach()

if(PART STREQUAL header)
  file(CONFIGURE OUTPUT ${STEM}.h CONTENT "#pragma once
#include <string_view>
#include <vector>
namespace proglint::${NAMESPACE} {
struct File { std::string_view name; std::string_view content; };
std::vector<File> all();
${declarations}}
")
elseif(PART STREQUAL constants)
  file(CONFIGURE OUTPUT ${STEM}.h CONTENT "#pragma once
#include <string_view>
namespace proglint::${NAMESPACE} {
${definitions}}
" @ONLY)
else()
  file(WRITE ${STEM}.cc "#include \"${NAMESPACE}.h\"
namespace proglint::${NAMESPACE} {
${definitions}std::vector<File> all() { return {${entries}}; }
}
")
endif()
