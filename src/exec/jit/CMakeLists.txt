# The JIT is a module of its own, so that only those who use it pay for loading LLVM.
# llvm-config is asked rather than LLVM's CMake package, which needs a C++ compiler.

set(llvm_config_names llvm-config)
foreach(version RANGE 14 22)
  list(APPEND llvm_config_names llvm-config-${version})
endforeach()
find_program(SHALE_LLVM_CONFIG NAMES ${llvm_config_names} DOC "The llvm-config of LLVM 14 or later")

function(ask_llvm variable)
  execute_process(COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} ${SHALE_LLVM_CONFIG} ${ARGN}
                  OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set(${variable} "${answer}" PARENT_SCOPE)
endfunction()

# A cross build needs the target's llvm-config, and an emulator to run it.
if(SHALE_LLVM_CONFIG AND (CMAKE_CROSSCOMPILING_EMULATOR OR NOT CMAKE_CROSSCOMPILING))
  ask_llvm(llvm_version --version)
  ask_llvm(llvm_headers --includedir)
  ask_llvm(llvm_library --link-shared --libfiles)
endif()
if(NOT llvm_library OR llvm_version VERSION_LESS 14 OR NOT EXISTS "${llvm_headers}/llvm-c/LLJIT.h"
   OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR CMAKE_SIZEOF_VOID_P LESS 8)
  message(STATUS "No LLVM 14 or later for this target: shaders will only be interpreted")
  return()
endif()

# Debian's name for it is a link in a folder that only the development package has.
get_filename_component(llvm_library "${llvm_library}" REALPATH)

add_library(shale_jit MODULE module.c emit.c emit_arithmetic.c emit_memory.c)
# CMake would otherwise pad the search path with an empty entry, which means the working directory.
set_target_properties(shale_jit PROPERTIES OUTPUT_NAME shale-jit BUILD_WITH_INSTALL_RPATH ON
                                           INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(shale_jit PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(shale_jit SYSTEM PRIVATE ${llvm_headers})
target_link_libraries(shale_jit PRIVATE ${llvm_library} Threads::Threads)
add_dependencies(shale_internal shale_jit)
