# libglsl_optimizer, which holds the parts of shale that it needs and exports none of them:
#   glsl_optimizer         libglsl_optimizer.a
#   glsl_optimizer_shared  libglsl_optimizer.so

set(GLSLOPT_VERTEX_ENTRY xlatMtlMain CACHE STRING "The name of a vertex function in Metal")
set(GLSLOPT_FRAGMENT_ENTRY xlatMtlMain CACHE STRING "The name of a fragment function in Metal")

add_library(compat_objects OBJECT log.c optimizer.c reflection.c)
target_include_directories(compat_objects PRIVATE ../include)
target_compile_definitions(
  compat_objects PRIVATE GLSLOPT_BUILDING_LIBRARY GLSLOPT_VERTEX_ENTRY="${GLSLOPT_VERTEX_ENTRY}"
                         GLSLOPT_FRAGMENT_ENTRY="${GLSLOPT_FRAGMENT_ENTRY}")

add_library(glsl_optimizer_shared SHARED $<TARGET_OBJECTS:compat_objects>)
target_link_libraries(glsl_optimizer_shared PRIVATE shale_internal)
set_target_properties(glsl_optimizer_shared PROPERTIES VERSION ${PROJECT_VERSION}
                                                       SOVERSION ${PROJECT_VERSION_MAJOR})

if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  target_link_options(glsl_optimizer_shared PRIVATE
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()

add_sealed_archive(glsl_optimizer OBJECTS compat_objects ARCHIVES shale_internal
                   UNSEALED ${library_parts} SEAL --wildcard --keep-global-symbol=glslopt_*)

foreach(library glsl_optimizer glsl_optimizer_shared)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME glsl_optimizer LINKER_LANGUAGE C)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
  target_link_libraries(${library} PRIVATE ${system_libraries})
endforeach()

# It reads and writes through the command's own files, which need POSIX and all of the library.
if(UNIX)
  add_executable(glslopt glslopt.c $<TARGET_OBJECTS:compat_objects>)
  target_link_libraries(glslopt PRIVATE shale_files)
endif()
