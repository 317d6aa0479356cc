# Benchmarks that need a peer's library.  None is part of the default build.

find_library(EPOXY_LIBRARY epoxy)
if(EPOXY_LIBRARY)
  add_executable(bench_pipeline EXCLUDE_FROM_ALL pipeline.c)
  set_target_properties(bench_pipeline PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  target_link_libraries(bench_pipeline PRIVATE shale::static ${EPOXY_LIBRARY} m)
endif()
