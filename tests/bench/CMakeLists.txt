# The helpers of run.py. `measure` needs POSIX.
if(NOT UNIX)
  return()
endif()

function(proglint_bench_tool name)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE ${ARGN})
  proglint_warnings(${name})
  set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  add_dependencies(bench ${name})
endfunction()

add_custom_target(bench)
add_dependencies(bench proglint)
proglint_bench_tool(bare_protobuf proglint_proto)
proglint_bench_tool(bare_json nlohmann_json::nlohmann_json)
proglint_bench_tool(make_program proglint_proto)
proglint_bench_tool(measure)
