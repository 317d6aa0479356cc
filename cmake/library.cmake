# The library is compiled once and packed three ways:
#   shale_internal  with every function in reach, for the command and the unit tests
#   shale::shared   libshale.so, which exports the public API alone
#   shale::static   libshale.a, likewise

set(system_libraries m Threads::Threads ${CMAKE_DL_LIBS})

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/exec/jit/")
include(${CMAKE_CURRENT_LIST_DIR}/spirv_headers.cmake)

# A release for which another level than CMake's own was asked keeps that level.
set(library_flags "")
set(trained_sources "")
set(plain_code "")
if(CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_C_FLAGS_RELEASE MATCHES -O3)
  include(${CMAKE_CURRENT_LIST_DIR}/speed.cmake)
endif()

# Defines an object library of some of the sources.
function(add_library_objects target)
  add_library(${target} OBJECT ${ARGN})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src
                                               ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(${target} SYSTEM PRIVATE ${spirv_include_folder})
  target_compile_definitions(${target} PRIVATE SHALE_BUILDING_LIBRARY)
  target_compile_options(${target} PRIVATE ${library_flags})
endfunction()

set(library_parts shale_objects)
if(trained_sources)
  list(REMOVE_ITEM library_sources ${trained_sources})
  list(APPEND library_parts shale_trained_objects)
  add_subdirectory(training)
endif()
add_library_objects(shale_objects ${library_sources})
list(TRANSFORM library_parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE library_objects)

# Under some Spectre mitigations no indirect branch is predicted, and a tree of comparisons then
# dispatches far faster than a table.
file(GLOB interpreter_sources src/exec/interp/*.c)
set_property(SOURCE ${interpreter_sources} APPEND PROPERTY COMPILE_OPTIONS -fno-jump-tables)

# The way from an installed program to the JIT module, which is beside the libraries.
file(RELATIVE_PATH installed_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(SOURCE src/exec/jit_loader.c APPEND
             PROPERTY COMPILE_DEFINITIONS INSTALLED_LIBRARIES="${installed_libraries}/")

add_library(shale_internal STATIC ${library_objects})
set_target_properties(shale_internal PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(shale_internal PUBLIC src include)
target_link_libraries(shale_internal PUBLIC ${system_libraries})

add_library(shale_shared SHARED ${library_objects})
set_target_properties(shale_shared PROPERTIES VERSION ${PROJECT_VERSION}
                                              SOVERSION ${PROJECT_VERSION_MAJOR})

include(${CMAKE_CURRENT_LIST_DIR}/sealed.cmake)
add_sealed_archive(shale_static OBJECTS ${library_parts} SEAL --localize-hidden)

foreach(kind static shared)
  set_target_properties(shale_${kind} PROPERTIES OUTPUT_NAME shale LINKER_LANGUAGE C)
  target_include_directories(shale_${kind}
                             INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(shale_${kind} PRIVATE ${system_libraries})
endforeach()
