# Where the binary and its documents go, in a prefix or in a wheel.
if(SKBUILD)
  set(PROGLINT_BINDIR ${SKBUILD_SCRIPTS_DIR})
  set(PROGLINT_DATADIR ${SKBUILD_DATA_DIR}/share)
else()
  set(CMAKE_INSTALL_LIBDIR lib)  # Nothing goes there, but finding it would need a compiler.
  include(GNUInstallDirs)
  set(PROGLINT_BINDIR ${CMAKE_INSTALL_BINDIR})
  set(PROGLINT_DATADIR ${CMAKE_INSTALL_DATADIR})
endif()
