# Finds SPIRV-Headers, and sets `spirv_include_folder`.
#
# These two headers are the same for every machine.  Copies keep the rest of the host's include
# folder away from a cross compiler.
find_path(SPIRV_HEADERS_DIR spirv/unified1/spirv.h PATHS /usr/include /usr/local/include
          CMAKE_FIND_ROOT_PATH_BOTH)
if(NOT SPIRV_HEADERS_DIR)
  message(FATAL_ERROR "shale needs SPIRV-Headers, which Debian calls spirv-headers")
endif()
set(spirv_include_folder ${PROJECT_BINARY_DIR}/outside)
foreach(header spirv/unified1/spirv.h spirv/unified1/GLSL.std.450.h)
  configure_file(${SPIRV_HEADERS_DIR}/${header} ${spirv_include_folder}/${header} COPYONLY)
endforeach()
