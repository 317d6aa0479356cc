# The programs that bench/run.py drives.  They need the peers' libraries, and only the target
# `bench` builds them.

add_library(bench_tally STATIC EXCLUDE_FROM_ALL tally.c)
set_target_properties(bench_tally PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(bench_tally PUBLIC _POSIX_C_SOURCE=200809L)
target_link_libraries(bench_tally PUBLIC shale::static m)

add_executable(bench_draw EXCLUDE_FROM_ALL draw.c scene.c llvmpipe.c)
target_link_libraries(bench_draw PRIVATE bench_tally epoxy)

# web/bench/compile.ts drives this one.
add_executable(bench_native EXCLUDE_FROM_ALL native.c)
target_link_libraries(bench_native PRIVATE shale::static m)

if(SHALE_BENCH)
  enable_language(CXX)
  find_package(SPIRV-Tools-opt CONFIG REQUIRED)
  find_package(glslang CONFIG REQUIRED)
  add_executable(bench_compile EXCLUDE_FROM_ALL compile.cpp)
  # The project's warnings are those of C.
  set_target_properties(bench_compile PROPERTIES CXX_STANDARD 17 COMPILE_OPTIONS -Wall)
  target_link_libraries(bench_compile PRIVATE bench_tally glslang::glslang glslang::SPIRV
                                              glslang::glslang-default-resource-limits)
  add_custom_target(bench DEPENDS shale shale_shared bench_draw bench_compile)
endif()
