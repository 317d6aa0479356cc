# Sources and tests are found by their folder, so adding one needs no change here.
cmake_minimum_required(VERSION 3.18)
project(shale VERSION 0.1.0 LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(SHALE_JIT "Build the JIT module, if LLVM is found" ON)
option(SHALE_COMMAND "Build the shale command" ON)
option(SHALE_TESTS "Define the target `tests`, if cmocka is found" ${is_top_level})
option(SHALE_BENCH "Define the target `bench`, which needs glslang and a C++ compiler" OFF)
option(SHALE_WERROR "Treat compiler warnings as errors" OFF)

if(is_top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Contraction would let the host compiler change the bits of folded and interpreted arithmetic.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                    -Wno-sign-conversion -Wstrict-prototypes -Wmissing-prototypes -Wvla)
if(SHALE_WERROR)
  add_compile_options(-Werror)
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
  add_subdirectory(web/wasm)
  return()
endif()

set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

include(cmake/library.cmake)
if(SHALE_JIT)
  add_subdirectory(src/exec/jit)
endif()
add_subdirectory(compat)
if(SHALE_COMMAND)
  include(cmake/command.cmake)
  add_subdirectory(compat/glsl_compiler)
endif()
if(is_top_level)
  add_subdirectory(bench)
endif()
if(SHALE_TESTS)
  include(cmake/tests.cmake)
endif()
