# glsl_compiler, and libglsl_standalone.a with its one call.  Both use the command's file readers.

add_library(standalone_objects OBJECT standalone.c)
target_include_directories(standalone_objects PUBLIC ..)
target_link_libraries(standalone_objects PUBLIC shale_cli)

add_executable(glsl_compiler demo.c interface.c main.c)
target_link_libraries(glsl_compiler PRIVATE standalone_objects)

# It holds none of libshale, with which its caller goes on to use the program.
add_sealed_archive(glsl_standalone OBJECTS standalone_objects ARCHIVES shale_cli shale_files
                   UNSEALED shale_cli shale_files SEAL --keep-global-symbol=standalone_compile)
target_include_directories(glsl_standalone
                           INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/compat>)
target_link_libraries(glsl_standalone PUBLIC shale_static)

foreach(shader fs.frag vs.vert)
  configure_file(${shader} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${shader} COPYONLY)
endforeach()
