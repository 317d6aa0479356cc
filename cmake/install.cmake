# What `cmake --install` gives.  No installed file holds the prefix, so the tree can be moved.

include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/shale)
set(made ${PROJECT_BINARY_DIR}/packaging)

# ---- Programs, libraries and headers ----

install(TARGETS ${public_targets} EXPORT shale LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
foreach(target glslopt glsl_compiler)
  if(TARGET ${target})
    install(TARGETS ${target})
  endif()
endforeach()
install(DIRECTORY include/shale TYPE INCLUDE)
install(FILES compat/glsl_optimizer.h TYPE INCLUDE)
install(FILES README.md CONTRIBUTING.md SECURITY.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

# ---- The CMake package ----

# The interface only grows, so any later version with the same soname will do.
write_basic_package_version_file(${made}/shale-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT shale NAMESPACE shale:: FILE shale-targets.cmake DESTINATION ${package_folder})
install(FILES packaging/shale-config.cmake packaging/shale-add-shaders.cmake
              ${made}/shale-config-version.cmake DESTINATION ${package_folder})

# ---- pkg-config ----

file(RELATIVE_PATH up ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_prefix "\${pcfiledir}/${up}")
foreach(kind libdir includedir)
  string(TOUPPER ${kind} upper)
  set(pc_${kind} ${CMAKE_INSTALL_${upper}})
  if(NOT IS_ABSOLUTE ${pc_${kind}})
    string(PREPEND pc_${kind} "\${prefix}/")
  endif()
endforeach()
set(pc_private m ${CMAKE_DL_LIBS})
list(TRANSFORM pc_private PREPEND -l)
list(JOIN pc_private " " pc_private)
string(APPEND pc_private " -pthread")
configure_file(packaging/shale.pc.in ${made}/shale.pc @ONLY)
install(FILES ${made}/shale.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# ---- What goes with the command ----

if(NOT TARGET shale)
  return()
endif()

install(FILES compat/glsl_standalone.h TYPE INCLUDE)
set(data ${CMAKE_INSTALL_DATADIR})
install(FILES compat/glsl_compiler/fs.frag compat/glsl_compiler/vs.vert DESTINATION ${data}/shale)
install(FILES packaging/completions/shale.bash RENAME shale
        DESTINATION ${data}/bash-completion/completions)
install(FILES packaging/completions/_shale DESTINATION ${data}/zsh/site-functions)
install(FILES packaging/completions/shale.fish DESTINATION ${data}/fish/vendor_completions.d)

# The command prints its own page, so a cross build has one only if it can run that.
if(CMAKE_CROSSCOMPILING_EMULATOR OR NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT ${made}/shale.1 COMMAND shale manual -o ${made}/shale.1 DEPENDS shale
                     COMMENT "Writing the manual page" VERBATIM)
  add_custom_target(shale_manual ALL DEPENDS ${made}/shale.1 COMMENT "The manual page is made")
  install(FILES ${made}/shale.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
