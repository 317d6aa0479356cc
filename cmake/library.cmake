# The library is compiled once and packed three ways:
#   shale_internal  with every function in reach, for the command and the unit tests
#   shale::shared   libshale.so, which exports the public API alone
#   shale::static   libshale.a, likewise

set(system_libraries m Threads::Threads ${CMAKE_DL_LIBS})

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/exec/jit/")
add_library(shale_objects OBJECT ${library_sources})
target_include_directories(shale_objects PRIVATE src include)
target_compile_definitions(shale_objects PRIVATE SHALE_BUILDING_LIBRARY)

include(${CMAKE_CURRENT_LIST_DIR}/spirv_headers.cmake)
target_include_directories(shale_objects SYSTEM PRIVATE ${spirv_include_folder})

# A release for which another level than CMake's own was asked keeps that level.
if(CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_C_FLAGS_RELEASE MATCHES -O3)
  include(${CMAKE_CURRENT_LIST_DIR}/speed.cmake)
endif()

# Under some Spectre mitigations no indirect branch is predicted, and a tree of comparisons then
# dispatches far faster than a table.
file(GLOB interpreter_sources src/exec/interp/*.c)
set_property(SOURCE ${interpreter_sources} APPEND PROPERTY COMPILE_OPTIONS -fno-jump-tables)

# The way from an installed program to the JIT module, which is beside the libraries.
file(RELATIVE_PATH installed_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(SOURCE src/exec/jit_loader.c APPEND
             PROPERTY COMPILE_DEFINITIONS INSTALLED_LIBRARIES="${installed_libraries}/")

add_library(shale_internal STATIC $<TARGET_OBJECTS:shale_objects>)
set_target_properties(shale_internal PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(shale_internal PUBLIC src include)
target_link_libraries(shale_internal PUBLIC ${system_libraries})

add_library(shale_shared SHARED $<TARGET_OBJECTS:shale_objects>)
set_target_properties(shale_shared PROPERTIES VERSION ${PROJECT_VERSION}
                                              SOVERSION ${PROJECT_VERSION_MAJOR})

include(${CMAKE_CURRENT_LIST_DIR}/sealed.cmake)
add_sealed_archive(shale_static OBJECTS shale_objects SEAL --localize-hidden)

foreach(kind static shared)
  set_target_properties(shale_${kind} PROPERTIES OUTPUT_NAME shale LINKER_LANGUAGE C)
  target_include_directories(shale_${kind}
                             INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(shale_${kind} PRIVATE ${system_libraries})
endforeach()
