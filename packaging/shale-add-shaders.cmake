# shale_add_shaders(), for projects that find shale's package or add its source.

# The function keeps these policies, whatever those of its caller are.
cmake_policy(PUSH)
cmake_policy(VERSION 3.18...3.25)

# Defines the target `name`, part of the default build, which runs `shale opt` on each source, and
# again whenever it or a file that it includes has changed.
#
#   shale_add_shaders(NAME SOURCES file... [BASE_DIRECTORY folder] [OUTPUT_DIRECTORY folder]
#                     [SUFFIX text] [INCLUDE_DIRECTORIES folder...] [DEFINITIONS macro...]
#                     [OPTIONS flag...] [OUTPUTS_VARIABLE variable])
function(shale_add_shaders name)
  cmake_parse_arguments(PARSE_ARGV 1 arg ""
                        "BASE_DIRECTORY;OUTPUT_DIRECTORY;SUFFIX;OUTPUTS_VARIABLE"
                        "SOURCES;INCLUDE_DIRECTORIES;DEFINITIONS;OPTIONS")
  if(CMAKE_VERSION VERSION_LESS 3.21)
    message(FATAL_ERROR "shale_add_shaders() needs CMake 3.21 or later, for depfiles")
  elseif(DEFINED arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "shale_add_shaders(${name}) takes SOURCES and the shaders after the name")
  endif()

  if(SHALE_EXECUTABLE)
    set(shale ${SHALE_EXECUTABLE})
  elseif(TARGET shale::command)
    set(shale shale::command)
  else()
    message(FATAL_ERROR "shale was built without its command; set SHALE_EXECUTABLE to one")
  endif()

  if(NOT DEFINED arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY ${name})
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  get_filename_component(base "${arg_BASE_DIRECTORY}" ABSOLUTE)

  list(TRANSFORM arg_DEFINITIONS PREPEND -D OUTPUT_VARIABLE flags)
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND flags -I${folder})
  endforeach()

  set(outputs "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${base} OUTPUT_VARIABLE relative)
    string(REGEX REPLACE "^(\\.\\./)+" "" relative ${relative})
    set(output ${arg_OUTPUT_DIRECTORY}/${relative}${arg_SUFFIX})
    if(output IN_LIST outputs)
      message(FATAL_ERROR "shale_add_shaders(${name}): two sources would be written to ${output}")
    endif()
    list(APPEND outputs ${output})

    # The depfile is kept out of the output folder, which is then fit to ship.
    set(depfile ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.dir/${relative}.d)
    cmake_path(GET output PARENT_PATH output_folder)
    cmake_path(GET depfile PARENT_PATH depfile_folder)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -E make_directory ${output_folder} ${depfile_folder}
      COMMAND ${shale} opt ${flags} ${arg_OPTIONS} ${source} -o ${output} -MF ${depfile}
      DEPENDS ${source} ${shale}
      DEPFILE ${depfile}
      COMMENT "Building shader ${relative}"
      VERBATIM)
  endforeach()

  add_custom_target(${name} ALL DEPENDS ${outputs} SOURCES ${arg_SOURCES}
                    COMMENT "Shaders of ${name} are up to date")
  if(arg_OUTPUTS_VARIABLE)
    set(${arg_OUTPUTS_VARIABLE} ${outputs} PARENT_SCOPE)
  endif()
endfunction()

cmake_policy(POP)
