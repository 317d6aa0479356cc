# What find_package(shale) reads.  docs/guides/install.md lists the targets.

include(CMakeFindDependencyMacro)
# FindThreads needs a compiler, which a project that only builds shaders may not have.
if(CMAKE_C_COMPILER_LOADED OR CMAKE_CXX_COMPILER_LOADED)
  find_dependency(Threads)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/shale-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/shale-add-shaders.cmake)
