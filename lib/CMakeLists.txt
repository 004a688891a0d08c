# A folder may use only those above it; tests/unit/layering_test.cpp checks the includes.
proglint_library(support proglint::fmt nlohmann_json::nlohmann_json)
proglint_library(ir proglint_support)
proglint_library(ops proglint_ir)
proglint_library(load proglint_ops proglint_proto)
proglint_library(semantics proglint_load)
proglint_library(analysis proglint_semantics)
proglint_library(targets proglint_analysis)
proglint_library(compare proglint_analysis)
proglint_library(rules proglint_targets proglint_compare)
proglint_library(config proglint_rules)
proglint_library(judge proglint_config)
proglint_library(edit proglint_config)
proglint_library(report proglint_judge proglint_edit)
proglint_library(driver proglint_report Threads::Threads)

target_link_libraries(proglint_load PRIVATE proglint::rapidjson proglint::yaml proglint::archive)
target_link_libraries(proglint_config PRIVATE proglint::toml)

proglint_embed(ops releases)
proglint_embed(ops exceptions CONSTANT)
proglint_embed(ops counterparts)
proglint_embed(analysis shape_tables CONSTANT)
proglint_embed(targets profiles)
proglint_embed(report assets)

set_source_files_properties(support/version.cpp
  PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS PROGLINT_VERSION="${PROJECT_VERSION}")

# Half of a check is spent in these readers, where GCC would leave a call for every byte or field.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(readers load/pir/json_tree.cpp load/desc/attribute.cpp load/desc/variable.cpp
    load/desc/loader.cpp)
  set_property(SOURCE ${readers} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
  set_property(SOURCE ${readers} PROPERTY COMPILE_OPTIONS
    --param=max-inline-insns-single=400 --param=max-inline-insns-auto=60
    --param=inline-unit-growth=200 --param=large-function-growth=1000)
endif()

# RapidJSON 1.1 adds to a null pointer to find that its stack is still empty.
if(PROGLINT_SANITIZE MATCHES undefined)
  set_property(SOURCE load/pir/json_tree.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)
  set_property(SOURCE load/pir/json_tree.cpp APPEND PROPERTY COMPILE_OPTIONS
    -fno-sanitize=pointer-overflow)
endif()
