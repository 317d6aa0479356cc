# glsl_compiler, and libglsl_standalone.a with its one call.  Both use the command's file readers.

add_library(glsl_standalone STATIC standalone.c)
target_include_directories(glsl_standalone INTERFACE .)
target_link_libraries(glsl_standalone PUBLIC shale_cli)

add_executable(glsl_compiler demo.c main.c)
target_link_libraries(glsl_compiler PRIVATE glsl_standalone)

foreach(shader fs.frag vs.vert)
  configure_file(${shader} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${shader} COPYONLY)
endforeach()
