# The target `tests` builds what tests/run.py runs.  Nothing here is part of the default build.

find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_LIBRARY)
  message(STATUS "cmocka was not found, so there is no target `tests`")
  return()
endif()

add_custom_target(tests)
add_dependencies(tests shale_static shale_shared glsl_optimizer_shared glslopt)

# Builds `source` into the program `folder`/NAME, as part of `tests`.
function(add_tested_program source folder)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  target_link_libraries(${name} PRIVATE ${ARGN})
  add_dependencies(tests ${name})
endfunction()

file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS tests/support/*.c)
add_library(test_support STATIC EXCLUDE_FROM_ALL ${support_sources})
set_target_properties(test_support PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(test_support PUBLIC tests)
if(TARGET shale)
  target_link_libraries(test_support PUBLIC shale_cli)
  add_dependencies(tests shale glsl_compiler)
endif()
target_link_libraries(test_support PUBLIC shale_internal glsl_optimizer ${CMOCKA_LIBRARY})

file(GLOB test_sources CONFIGURE_DEPENDS tests/unit/*_test.c tests/tools/*.c)
foreach(source IN LISTS test_sources)
  add_tested_program(${source} tests test_support)
endforeach()
if(TARGET glsl_standalone)
  target_link_libraries(malloc_test PRIVATE standalone_objects)
  target_link_options(malloc_test PRIVATE
                      LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)
endif()

file(GLOB example_sources CONFIGURE_DEPENDS examples/*.c)
foreach(source IN LISTS example_sources)
  add_tested_program(${source} examples shale::static m)
endforeach()

# These belong to a project of their own.  They are here for the warnings and for clang-tidy.
file(GLOB client_sources CONFIGURE_DEPENDS tests/package/client/*.c)
add_library(package_client OBJECT EXCLUDE_FROM_ALL ${client_sources})
target_include_directories(package_client PRIVATE include compat)
add_dependencies(tests package_client)

enable_testing()
add_test(NAME all COMMAND ${PROJECT_SOURCE_DIR}/tests/run.py --build ${PROJECT_BINARY_DIR})
