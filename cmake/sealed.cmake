# An archive ignores visibility.  So its objects are first joined into one, in which names can be
# made local; they then cannot clash with those of the program that links it.

# Defines the static library `target`.
#
#   OBJECTS    object libraries, all of which it holds
#   ARCHIVES   static libraries, of which it holds the parts that it needs
#   SEAL       the flags with which objcopy chooses the local names
#   UNSEALED   libraries whose objects stand for ARCHIVES where objects cannot be joined
function(add_sealed_archive target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OBJECTS;ARCHIVES;SEAL;UNSEALED")
  list(TRANSFORM arg_OBJECTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  list(TRANSFORM arg_ARCHIVES REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
  list(TRANSFORM arg_UNSEALED REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE unsealed)
  if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL ELF OR NOT CMAKE_OBJCOPY)
    add_library(${target} STATIC ${objects} ${unsealed})
    return()
  endif()

  separate_arguments(flags NATIVE_COMMAND "${CMAKE_C_FLAGS}")
  if(CMAKE_C_COMPILER_TARGET)
    list(APPEND flags ${CMAKE_C_COMPILE_OPTIONS_TARGET}${CMAKE_C_COMPILER_TARGET})
  endif()
  set(joined ${CMAKE_CURRENT_BINARY_DIR}/${target}.o)
  add_custom_command(
    OUTPUT ${joined}
    COMMAND ${CMAKE_C_COMPILER} ${flags} ${plain_code} -r -nostdlib -o ${joined} ${objects}
            ${archives}
    COMMAND ${CMAKE_OBJCOPY} ${ungroup_flags} --remove-section=.gnu.*lto_* ${arg_SEAL} ${joined}
    DEPENDS ${arg_OBJECTS} ${objects} ${arg_ARCHIVES}
    COMMENT "Joining the objects of ${target}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_library(${target} STATIC ${joined})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
endfunction()
