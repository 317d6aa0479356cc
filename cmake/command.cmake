# The shale command.  All but its main() is an archive, so that unit tests can reach it.

find_package(PNG REQUIRED)
find_path(STB_INCLUDE_DIR stb/stb_image.h REQUIRED)

file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS cli/*.c)
list(FILTER command_sources EXCLUDE REGEX "/cli/main\\.c$")
add_library(shale_cli STATIC ${command_sources})
set_target_properties(shale_cli PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(shale_cli PUBLIC _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
target_include_directories(shale_cli PUBLIC cli include)
target_include_directories(shale_cli SYSTEM PRIVATE ${STB_INCLUDE_DIR})
# LINK_ONLY keeps src/ off the include path: the command sees the public headers alone.
target_link_libraries(shale_cli PUBLIC PNG::PNG INTERFACE $<LINK_ONLY:shale_internal>)

add_executable(shale cli/main.c)
target_link_libraries(shale PRIVATE shale_cli)
