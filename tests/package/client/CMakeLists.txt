# A project that uses shale as another would: installed, or with SHALE_GIT, fetched and built.
cmake_minimum_required(VERSION 3.21)
project(client LANGUAGES C)

if(SHALE_GIT)
  include(FetchContent)
  FetchContent_Declare(shale GIT_REPOSITORY ${SHALE_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(shale)
else()
  find_package(shale 0.1 REQUIRED)
endif()

shale_add_shaders(shaders SOURCES shaders/tint.frag BASE_DIRECTORY shaders
                  INCLUDE_DIRECTORIES shaders/lib DEFINITIONS BLUE=0.6 OPTIONS --minify)

add_executable(draw_shared draw.c)
target_link_libraries(draw_shared PRIVATE shale::shared)

add_executable(draw_static draw.c)
target_link_libraries(draw_static PRIVATE shale::static)
add_custom_command(
  TARGET draw_static POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:shale::jit> $<TARGET_FILE_DIR:draw_static>
  COMMENT "Copying the JIT module")

add_executable(migrated migrated.c)
target_link_libraries(migrated PRIVATE shale::glsl_optimizer)

add_executable(standalone standalone.c)
target_link_libraries(standalone PRIVATE shale::glsl_standalone)
