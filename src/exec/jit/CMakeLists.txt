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

# Defines a target that makes the module, from LLVM's libraries as given.
function(add_jit_module target)
  add_library(${target} MODULE module.c emit.c emit_arithmetic.c emit_fma.c emit_memory.c)
  # CMake would otherwise pad the search path with an empty entry: the working directory.
  set_target_properties(${target} PROPERTIES OUTPUT_NAME shale-jit BUILD_WITH_INSTALL_RPATH ON
                                             INSTALL_RPATH_USE_LINK_PATH ON)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(${target} SYSTEM PRIVATE ${llvm_headers})
  target_link_libraries(${target} PRIVATE ${ARGN} Threads::Threads)
endfunction()

# A copy of LLVM inside the module loads in a third of the time, and its options are ours to set.
# Some systems lack the archives, or what they link to.
if(SHALE_STATIC_LLVM AND CMAKE_BUILD_TYPE STREQUAL Release AND NOT CMAKE_CROSSCOMPILING)
  ask_llvm(llvm_archives --link-static --libfiles --system-libs orcjit native passes)
  separate_arguments(llvm_archives UNIX_COMMAND "${llvm_archives} -l:libstdc++.so.6")
  include(CheckFunctionExists)
  set(CMAKE_REQUIRED_LIBRARIES ${llvm_archives})
  check_function_exists(LLVMContextCreate SHALE_LLVM_ARCHIVES_LINK)
endif()
if(llvm_archives AND SHALE_LLVM_ARCHIVES_LINK)
  add_jit_module(shale_jit ${llvm_archives})
  target_compile_definitions(shale_jit PRIVATE SHALE_OWNS_LLVM)
  target_link_options(shale_jit PRIVATE LINKER:--gc-sections,--as-needed,--exclude-libs,ALL)

  # A system's package takes this one instead, which shares that system's LLVM.
  add_jit_module(shale_jit_for_package ${llvm_library})
  set_target_properties(shale_jit_for_package PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                         ${PROJECT_BINARY_DIR}/for-package)
else()
  add_jit_module(shale_jit ${llvm_library})
  file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/for-package)
endif()
add_dependencies(shale_internal shale_jit)
