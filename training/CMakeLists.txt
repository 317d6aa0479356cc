# Counts the branches that the compiler takes on typical shaders, so that gcc can lay its code out
# with the usual way straight ahead, and its functions in the order of their first use.
# ../cmake/speed.cmake has the files, and their flags.
#
#   shale_counting_objects   those files, with counters
#   shale_train              runs them on the shaders, and leaves a .gcda file for each
#   shale_trained_objects    the same files, built from the counts; a part of the library

# These are not the benchmark's shaders, so that it does not measure what was learnt.
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.vert shaders/*.frag ../examples/*.frag)

# Both builds of a source name the same file of counts.
set(counts ${CMAKE_CURRENT_BINARY_DIR}/counts)
foreach(source ${trained_sources})
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/src ${source})
  string(MAKE_C_IDENTIFIER ${name} name)
  set_property(SOURCE ${source} PROPERTY COMPILE_OPTIONS -dumpbase ${counts}/${name})
endforeach()

add_library_objects(shale_counting_objects ${trained_sources})
target_compile_options(shale_counting_objects PRIVATE ${compiling_flags} -fprofile-arcs
                                                      -fprofile-values)

add_executable(shale_train train.c $<TARGET_OBJECTS:shale_counting_objects>
                           $<TARGET_OBJECTS:shale_objects>)
set_target_properties(shale_train PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(shale_train PRIVATE ../include)
target_link_libraries(shale_train PRIVATE ${system_libraries})
# At a fixed address, for the reason at the head of train.c.
target_link_options(shale_train PRIVATE -fprofile-arcs -no-pie)

# gcc adds to the counts that it finds, so the old ones go first.
add_custom_command(
  OUTPUT ${counts}.h
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${counts}
  COMMAND ${CMAKE_COMMAND} -E env --unset=GCOV_PREFIX --unset=GCOV_PREFIX_STRIP
          $<TARGET_FILE:shale_train> ${shaders}
  COMMAND ${CMAKE_COMMAND} -E touch ${counts}.h
  DEPENDS shale_train ${shaders}
  COMMENT "Counting the branches that the compiler takes"
  VERBATIM)
add_custom_target(shale_counts DEPENDS ${counts}.h)

# The header is empty.  Including it has each object built again when the counts change.
add_library_objects(shale_trained_objects ${trained_sources})
target_compile_options(shale_trained_objects PRIVATE ${compiling_flags} -fbranch-probabilities
                                                     -fprofile-values -fprofile-reorder-functions
                                                     -include ${counts}.h)
target_compile_options(shale_trained_objects PRIVATE -flto -ffat-lto-objects)
add_dependencies(shale_trained_objects shale_counts)

# A compiler cache may spell a source's path differently in the two builds, and gcc then takes the
# counts to be of other code.  That must only cost speed.
set_target_properties(shale_counting_objects shale_trained_objects
                      PROPERTIES C_COMPILER_LAUNCHER "")
target_compile_options(shale_trained_objects PRIVATE -Wno-error=coverage-mismatch)
