# The shale command.  All but its main() is an archive, so that unit tests can reach it.

find_package(PNG REQUIRED)
# Loading libpng and zlib would take a tenth of a whole `shale opt`.  They only ever write pictures
# that shale drew, so a copy that misses a security update meets no file from outside.
set(png_libraries PNG::PNG)
if(SHALE_STATIC_PNG AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  find_library(PNG_ARCHIVE NAMES libpng16.a libpng.a)
  find_library(ZLIB_ARCHIVE libz.a)
  include(CheckCSourceCompiles)
  # An archive may not have been compiled for a position-independent program.
  set(CMAKE_REQUIRED_LIBRARIES ${PNG_ARCHIVE} ${ZLIB_ARCHIVE} m)
  if(PNG_ARCHIVE AND ZLIB_ARCHIVE)
    check_c_source_compiles(
      "int png_image_write_to_memory(void); int main(void) { return png_image_write_to_memory(); }"
      SHALE_PNG_ARCHIVE_LINKS)
  endif()
  if(SHALE_PNG_ARCHIVE_LINKS)
    set(png_libraries ${CMAKE_REQUIRED_LIBRARIES})
  endif()
  unset(CMAKE_REQUIRED_LIBRARIES)
endif()
find_path(STB_INCLUDE_DIR stb/stb_image.h REQUIRED)

file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS cli/*.c)
list(REMOVE_ITEM command_sources ${PROJECT_SOURCE_DIR}/cli/main.c ${file_sources})
add_library(shale_cli STATIC ${command_sources})
set_target_properties(shale_cli PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(shale_cli SYSTEM PRIVATE ${STB_INCLUDE_DIR} ${PNG_INCLUDE_DIRS})
target_link_libraries(shale_cli PUBLIC shale_files ${png_libraries})

add_executable(shale cli/main.c)
target_link_libraries(shale PRIVATE shale_cli)
