# The binary, its notices, its man page and the shell completions. It prints the last two itself.
set_target_properties(proglint PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS proglint RUNTIME DESTINATION ${PROGLINT_BINDIR})
install(FILES NOTICE.md DESTINATION ${PROGLINT_DATADIR}/doc/proglint)

function(proglint_install_output name folder arguments)
  set(file ${PROJECT_BINARY_DIR}/generated/${name})
  install(CODE "execute_process(
    COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} \"$<TARGET_FILE:proglint>\" ${arguments}
    OUTPUT_FILE \"${file}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${file} DESTINATION ${PROGLINT_DATADIR}/${folder})
endfunction()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  proglint_install_output(proglint.1 man/man1 "man")
  proglint_install_output(proglint bash-completion/completions "completions bash")
  proglint_install_output(_proglint zsh/site-functions "completions zsh")
  proglint_install_output(proglint.fish fish/vendor_completions.d "completions fish")
endif()
