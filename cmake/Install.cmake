# Installs a prefix that can be moved: everything in it finds the rest by a relative path.
include(CMakePackageConfigHelpers)

set_target_properties(glyphcc PROPERTIES EXPORT_NAME glyphcc-cli)
set_target_properties(glyphcc glyphcc_shared PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS glyphcc glyphcc_shared EXPORT glyphcc RUNTIME DESTINATION bin LIBRARY DESTINATION lib
        INCLUDES DESTINATION include)
install(DIRECTORY include/glyphcc DESTINATION include)
install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/glyphcc" DESTINATION lib USE_SOURCE_PERMISSIONS)

# Under these names the program acts as one of its commands.
foreach(name glyphcc-wrap cycles_cubin_cc)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/links")
  file(CREATE_LINK glyphcc "${PROJECT_BINARY_DIR}/links/${name}" SYMBOLIC)
endforeach()
install(DIRECTORY "${PROJECT_BINARY_DIR}/links/" DESTINATION bin)

install(EXPORT glyphcc NAMESPACE glyphcc:: FILE glyphcc-targets.cmake DESTINATION lib/cmake/glyphcc)
write_basic_package_version_file(glyphcc-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES packaging/glyphcc-config.cmake cmake/Glyphcc.cmake "${PROJECT_BINARY_DIR}/glyphcc-config-version.cmake"
        DESTINATION lib/cmake/glyphcc)
configure_file(packaging/glyphcc.pc.in glyphcc.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/glyphcc.pc" DESTINATION lib/pkgconfig)

add_custom_command(OUTPUT glyphcc.1 DEPENDS glyphcc packaging/manual.cmake VERBATIM
                   COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:glyphcc>" -DVERSION=${PROJECT_VERSION}
                           -P "${PROJECT_SOURCE_DIR}/packaging/manual.cmake")
add_custom_target(glyphcc_manual ALL DEPENDS glyphcc.1)
install(FILES "${PROJECT_BINARY_DIR}/glyphcc.1" DESTINATION share/man/man1)
install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions RENAME glyphcc)
install(FILES packaging/completion.zsh DESTINATION share/zsh/site-functions RENAME _glyphcc)
install(FILES README.md DESTINATION share/doc/glyphcc)
install(DIRECTORY docs DESTINATION share/doc/glyphcc)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The glyphcc maintainers")
set(CPACK_PACKAGE_DESCRIPTION "glyphcc hands NVRTC, nvcc or OpenCL plain ASCII with the same meaning, and reports\n\
what the compiler says at the user's own line and column, in the user's spelling.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libnvrtc12 | libnvrtc13, ocl-icd-libopencl1")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${PROJECT_SOURCE_DIR}/packaging/triggers")
include(CPack)
