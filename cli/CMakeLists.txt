file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")

add_library(proglint_cli STATIC ${sources})
target_include_directories(proglint_cli PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(proglint_cli PUBLIC proglint_driver PRIVATE CLI11::CLI11)
proglint_warnings(proglint_cli)
proglint_precompile(proglint_cli)

add_executable(proglint main.cpp)
target_link_libraries(proglint PRIVATE proglint_cli)
proglint_warnings(proglint)
set_target_properties(proglint PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(MSVC)
  # Expands `*.pdmodel`, which Windows shells leave to the program.
  target_link_options(proglint PRIVATE wsetargv.obj)
elseif(MINGW)
  target_link_options(proglint PRIVATE -municode)
endif()
