# A folder may use only those above it; tests/unit/layering_test.cpp checks the includes.
proglint_library(support ${PROGLINT_FMT} nlohmann_json::nlohmann_json)
proglint_library(ir proglint_support)
proglint_library(ops proglint_ir)
proglint_library(load proglint_ops proglint_proto)
proglint_library(analysis proglint_load)
proglint_library(targets proglint_analysis)
proglint_library(compare proglint_analysis)
proglint_library(rules proglint_targets proglint_compare)
proglint_library(config proglint_rules)
proglint_library(edit proglint_rules)
proglint_library(report proglint_config proglint_edit)
proglint_library(driver proglint_report Threads::Threads)

target_link_libraries(proglint_config PRIVATE proglint::toml)

proglint_embed(ops tables)
proglint_embed(targets profiles)
proglint_embed(report assets)
proglint_list_files(rules/list.inc PROGLINT_RULE ${CMAKE_CURRENT_SOURCE_DIR}/rules/*/*.cpp)

set_source_files_properties(support/version.cpp
  PROPERTIES COMPILE_DEFINITIONS PROGLINT_VERSION="${PROJECT_VERSION}")

# Half of a check of PIR is spent in the JSON lexer, which is inlined well only in a unit of its own.
set_source_files_properties(load/json_tree.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
