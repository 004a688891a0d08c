set(generated ${PROJECT_BINARY_DIR}/proto)
add_custom_command(
  OUTPUT ${generated}/program_desc.pb.cc ${generated}/program_desc.pb.h
  COMMAND protobuf::protoc --cpp_out=${generated} -I ${CMAKE_CURRENT_SOURCE_DIR} program_desc.proto
  DEPENDS program_desc.proto
  VERBATIM)
add_library(proglint_proto STATIC ${generated}/program_desc.pb.cc)
target_include_directories(proglint_proto SYSTEM PUBLIC ${generated})
target_link_libraries(proglint_proto PUBLIC protobuf::libprotobuf)
