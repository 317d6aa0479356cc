# What another project sees, alike from add_subdirectory() and from find_package().

set(public_targets "")

# Offers `target`, if this build has it, as shale::`name`.
macro(shale_publish target name)
  if(TARGET ${target})
    list(APPEND public_targets ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    if("${name}" STREQUAL "command")
      add_executable(shale::${name} ALIAS ${target})
    else()
      add_library(shale::${name} ALIAS ${target})
    endif()
  endif()
endmacro()

shale_publish(shale command)
shale_publish(shale_static static)
shale_publish(shale_shared shared)
shale_publish(shale_jit jit)
shale_publish(glsl_optimizer glsl_optimizer)
shale_publish(glsl_optimizer_shared glsl_optimizer_shared)
shale_publish(glsl_standalone glsl_standalone)

# So that the module is there for a program that links the library and builds nothing else.
if(TARGET shale_jit)
  add_dependencies(shale_shared shale_jit)
  add_dependencies(shale_static shale_jit)
endif()

include(${PROJECT_SOURCE_DIR}/packaging/shale-add-shaders.cmake)
