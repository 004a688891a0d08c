# How programs are linked. Loading shared libraries takes longer than checking a small program.
include(CheckCXXSourceCompiles)
include(CheckLinkerFlag)

get_target_property(protobuf_type protobuf::libprotobuf TYPE)
if(protobuf_type STREQUAL STATIC_LIBRARY OR Protobuf_LIBRARY MATCHES "\\.a$")
  if(PROGLINT_STATIC AND CMAKE_SYSTEM_NAME STREQUAL Linux)
    # A shared protobuf brings the shared C++ runtime with it, and a program must not have two.
    check_linker_flag(CXX "-static-libstdc++;-static-libgcc" PROGLINT_HAS_STATIC_RUNTIME)
  endif()
elseif(SKBUILD)
  message(WARNING "This wheel needs the system's protobuf; -DPROGLINT_FETCH=always builds it in")
endif()

if(PROGLINT_HAS_STATIC_RUNTIME AND PROGLINT_STATIC)
  add_compile_options(-ffunction-sections -fdata-sections)
  add_link_options(LINKER:--gc-sections)
  set(PROGLINT_STATIC_RUNTIME -static-libstdc++ -static-libgcc)
  # Threads are unsafe in a static program while they are in a library of their own.
  if(CMAKE_HAVE_LIBC_PTHREAD AND NOT PROGLINT_NEEDS_SHARED_LIBRARIES)
    check_linker_flag(CXX -static-pie PROGLINT_HAS_STATIC_LIBC)
  endif()
  # Given both, GCC links the shared C library into a program that cannot load it.
  set(PROGLINT_LINK_OPTIONS ${PROGLINT_STATIC_RUNTIME})
  if(PROGLINT_HAS_STATIC_LIBC AND NOT PROGLINT_NEEDS_SHARED_LIBRARIES)
    set(PROGLINT_LINK_OPTIONS -static-pie)
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
      # The kernel then maps the file in two large pieces, which spares a small check page faults.
      list(APPEND PROGLINT_LINK_OPTIONS LINKER:-z,max-page-size=0x200000 LINKER:-z,noseparate-code)
      # A static program unpacks these itself, which glibc can from 2.36.
      check_cxx_source_compiles("#include <features.h>
        static_assert(__GLIBC_PREREQ(2, 36)); int main() {}" PROGLINT_HAS_PACKED_RELOCATIONS)
      if(PROGLINT_HAS_PACKED_RELOCATIONS)
        list(APPEND PROGLINT_LINK_OPTIONS LINKER:-z,pack-relative-relocs)
      endif()
    endif()
  endif()
  # A small check spends much of its time on mapping the code that it runs.
  set(order LINKER:-T,${CMAKE_CURRENT_LIST_DIR}/link_order.ld)
  check_linker_flag(CXX ${order} PROGLINT_HAS_LINK_ORDER)
  if(PROGLINT_HAS_LINK_ORDER)
    list(APPEND PROGLINT_LINK_OPTIONS ${order})
  endif()
  # Protobuf parses its descriptors before main(), and again on demand if that has not happened.
  # Only text programs and `fix` need them, so the first call goes to a function that does nothing.
  set(registers _ZN6google8protobuf8internal20AddDescriptorsRunnerC1EPKNS1_15DescriptorTableE)
  list(APPEND PROGLINT_LINK_OPTIONS LINKER:--wrap=${registers}
    LINKER:--defsym=__wrap_${registers}=proglintSkipDescriptors)
endif()

# Links `target` as the binary that users get.
function(proglint_link_as_released target)
  target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/skip_descriptors.cc)
  set_source_files_properties(${PROJECT_SOURCE_DIR}/cmake/skip_descriptors.cc
    PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_options(${target} PRIVATE ${PROGLINT_LINK_OPTIONS})
  if(PROGLINT_HAS_LINK_ORDER)
    # tools/link_order.py reads the map.
    target_link_options(${target} PRIVATE LINKER:-Map,${target}.map)
    set_property(TARGET ${target} PROPERTY LINK_DEPENDS ${PROJECT_SOURCE_DIR}/cmake/link_order.ld)
  endif()
endfunction()
