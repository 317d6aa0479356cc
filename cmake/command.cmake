# The shale command.  All but its main() is an archive, so that unit tests can reach it.

find_package(PNG REQUIRED)
find_path(STB_INCLUDE_DIR stb/stb_image.h REQUIRED)

file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS cli/*.c)
list(REMOVE_ITEM command_sources ${PROJECT_SOURCE_DIR}/cli/main.c ${file_sources})
add_library(shale_cli STATIC ${command_sources})
set_target_properties(shale_cli PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(shale_cli SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(shale_cli PUBLIC shale_files PNG::PNG)

add_executable(shale cli/main.c)
target_link_libraries(shale PRIVATE shale_cli)
