# How the programs read and write files.  glslopt has these too, also where there is no `shale`.

file(GLOB file_sources CONFIGURE_DEPENDS cli/io/*.c)
add_library(shale_files STATIC ${file_sources})
set_target_properties(shale_files PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(shale_files PUBLIC _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
target_include_directories(shale_files PUBLIC cli include)
# LINK_ONLY keeps src/ off the include path: the programs see the public headers alone.
target_link_libraries(shale_files INTERFACE $<LINK_ONLY:shale_internal>)
