# shale.wasm: the library, with the files of this folder for what WebAssembly lacks.  It exports the
# public functions that exports.txt lists, and the linker drops all that they do not reach.

find_program(WASM_OPT wasm-opt REQUIRED)

set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
set(root ${PROJECT_SOURCE_DIR})
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/src/*.c *.c)
list(FILTER sources EXCLUDE REGEX "/src/exec/jit/")
set(replaced base/guard exec/interp/execute_portable)
set(omitted emit/spirv/spirv exec/raster/listing front/ast_dump ir/replay_print)
foreach(name ${replaced} ${omitted})
  list(REMOVE_ITEM sources ${root}/src/${name}.c)
endforeach()

# Unless __wasm_call_ctors is exported, lld calls it and the exit handlers around every export.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS exports.txt)
file(STRINGS exports.txt exports)
list(TRANSFORM exports PREPEND -Wl,--export=)

add_executable(shale_wasm ${sources})
target_include_directories(shale_wasm PRIVATE include ${root}/src ${root}/include)
include(${root}/cmake/spirv_headers.cmake)
target_include_directories(shale_wasm SYSTEM PRIVATE ${spirv_include_folder})

# Optimized for size as a whole, but for speed where the time goes.
target_compile_options(shale_wasm PRIVATE -Oz -flto)
set(hot base/table.c base/name.c front/preprocess/lexer.c ir/builder.c ir/rebuild.c opt/simplify.c)
list(TRANSFORM hot PREPEND ${root}/src/)
file(GLOB hot_sources ${hot} execute.c)
set_source_files_properties(${hot_sources} PROPERTIES COMPILE_OPTIONS -Os)

# With the stack first, running off its end traps and spoils no data.  Under 2 GB, every address is
# positive in JavaScript.
target_link_options(shale_wasm PRIVATE -flto -nostartfiles -Wl,--no-entry -Wl,--stack-first
                    -Wl,-z,stack-size=1048576 -Wl,--max-memory=2147483648 ${exports})

# The library prints floats by itself.
target_link_libraries(shale_wasm PRIVATE c-printscan-no-floating-point)

# bin/shale_wasm keeps the names of its functions, for a profiler.
add_custom_command(
  TARGET shale_wasm POST_BUILD
  COMMAND ${WASM_OPT} -Oz -Oz --low-memory-unused --strip-debug --strip-producers
          $<TARGET_FILE:shale_wasm> -o ${PROJECT_BINARY_DIR}/shale.wasm
  VERBATIM)
