# Gives protobuf::libprotobuf and protobuf::protoc.

proglint_find(find_program PROGLINT_PROTOC protoc)
if(PROGLINT_STATIC)
  proglint_find(find_library PROGLINT_PROTOBUF_ARCHIVE libprotobuf.a)
endif()

# A wheel must not need a shared protobuf, so it takes the system's only if there is an archive.
if(PROGLINT_PROTOC AND (PROGLINT_PROTOBUF_ARCHIVE OR NOT SKBUILD OR PROGLINT_FETCH STREQUAL never))
  # Releases that need Abseil describe it only in their own package file; Debian 12 ships none.
  proglint_find(find_package Protobuf CONFIG QUIET)
  if(NOT TARGET protobuf::libprotobuf)
    set(Protobuf_USE_STATIC_LIBS ${PROGLINT_PROTOBUF_ARCHIVE})
    proglint_find(find_package Protobuf QUIET)
  endif()
endif()

if(NOT TARGET protobuf::libprotobuf)
  # The last release that needs no Abseil.
  proglint_fetch(protobuf protocolbuffers/protobuf v21.12
    22fdaf641b31655d4b2297f9981fa5203b2866f8332d3c6333f6b0107bb320de)
  function(proglint_add_protobuf)
    set(CMAKE_CXX_STANDARD 17)
    set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
    foreach(feature BUILD_TESTS BUILD_SHARED_LIBS INSTALL WITH_ZLIB)
      set(protobuf_${feature} OFF CACHE BOOL "")
    endforeach()
    set(protobuf_MSVC_STATIC_RUNTIME ${PROGLINT_STATIC} CACHE BOOL "")
    add_subdirectory(${protobuf_SOURCE_DIR} ${protobuf_BINARY_DIR} EXCLUDE_FROM_ALL)
    target_include_directories(libprotobuf SYSTEM INTERFACE ${protobuf_SOURCE_DIR}/src)
  endfunction()
  if(PROGLINT_STATIC)
    set(CMAKE_MSVC_RUNTIME_LIBRARY "MultiThreaded$<$<CONFIG:Debug>:Debug>")
  endif()
  proglint_add_protobuf()
endif()
