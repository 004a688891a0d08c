# The binary, its man page and the shell completions. The last two are printed by the binary.
include(GNUInstallDirs)
if(SKBUILD)
  set(CMAKE_INSTALL_BINDIR ${SKBUILD_SCRIPTS_DIR})
  set(CMAKE_INSTALL_DATADIR ${SKBUILD_DATA_DIR}/share)
  set(CMAKE_INSTALL_MANDIR ${SKBUILD_DATA_DIR}/share/man)
endif()

set_target_properties(proglint PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS proglint RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})

function(proglint_install_output name destination arguments)
  set(file ${PROJECT_BINARY_DIR}/generated/${name})
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:proglint>\" ${arguments}
    OUTPUT_FILE \"${file}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${file} DESTINATION ${destination})
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
  proglint_install_output(proglint.1 ${CMAKE_INSTALL_MANDIR}/man1 "man")
  proglint_install_output(proglint ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
    "completions bash")
  proglint_install_output(_proglint ${CMAKE_INSTALL_DATADIR}/zsh/site-functions "completions zsh")
  proglint_install_output(proglint.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d
    "completions fish")
endif()
