# The fuzz targets have two drivers.  fuzz_replay is part of `tests`, and works in any build.  The
# target `fuzz` builds fuzz_NAME on libFuzzer for each, and needs the flags that `make fuzz` gives.

set(fuzz_targets preprocess compile interpret shader_test mesh)

file(GLOB fuzz_sources CONFIGURE_DEPENDS fail.c mutator/*.c targets/*.c)
add_library(fuzz_parts STATIC EXCLUDE_FROM_ALL ${fuzz_sources})
set_target_properties(fuzz_parts PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(fuzz_parts PUBLIC .)
target_link_libraries(fuzz_parts PUBLIC shale_cli)
# targets/shader_test.c stands in for these.
target_link_options(fuzz_parts INTERFACE LINKER:--wrap=file_identify,--wrap=file_read_text
                    LINKER:--undefined=__wrap_file_identify)

find_library(SPIRV_TOOLS_LIBRARY SPIRV-Tools)
if(SPIRV_TOOLS_LIBRARY)
  target_compile_definitions(fuzz_parts PRIVATE FUZZ_HAS_SPIRV_TOOLS)
  target_link_libraries(fuzz_parts PUBLIC ${SPIRV_TOOLS_LIBRARY} stdc++)
else()
  message(STATUS "SPIRV-Tools was not found, so fuzzing does not validate SPIR-V")
endif()

if(TARGET tests)
  add_tested_program(fuzz_replay.c tests fuzz_parts)
endif()

add_custom_target(fuzz)
foreach(name IN LISTS fuzz_targets)
  string(TOUPPER FUZZ_${name} symbol)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL libfuzzer.c)
  target_compile_definitions(fuzz_${name} PRIVATE FUZZ_TARGET=${symbol})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_parts -fsanitize=fuzzer)
  add_dependencies(fuzz fuzz_${name})
endforeach()
if(TARGET shale_jit)
  add_dependencies(fuzz_interpret shale_jit)
endif()
