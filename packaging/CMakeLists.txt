# What `cmake --install` and `cpack` deliver.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/manylabel)

set_target_properties(manylabel_shared PROPERTIES EXPORT_NAME manylabel)
install(TARGETS manylabel_shared EXPORT manylabel INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS manylabel_static)
install(FILES ../include/manylabel.h TYPE INCLUDE)
install(EXPORT manylabel NAMESPACE manylabel:: FILE manylabelConfig.cmake
        DESTINATION ${package_folder})
write_basic_package_version_file(manylabelConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/manylabelConfigVersion.cmake
        DESTINATION ${package_folder})

# Relative to the file itself, since the prefix can be chosen as late as the installation.
file(RELATIVE_PATH includes_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(NOT Iconv_IS_BUILT_IN)
  set(iconv_flag " -liconv")
endif()
configure_file(manylabel.pc.in manylabel.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/manylabel.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(MANYLABEL_COMMAND)
  install(TARGETS manylabel)
  install(FILES manylabel.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES manylabel.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
          RENAME manylabel)
endif()
install(DIRECTORY ../docs ../examples TYPE DOC)
install(FILES ../README.md TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The manylabel project")
set(CPACK_PACKAGE_DESCRIPTION
    "A library and a command that measure label imbalance, resample, train classifiers
with tuned thresholds, and find the pipeline that serves rare labels best.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DEPENDS fonts-dejavu-core)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
include(CPack)
