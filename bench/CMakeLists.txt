find_package(benchmark REQUIRED)

add_executable(ufkit_bench arithmetic.cpp catalogue.cpp fusion.cpp gufuncs.cpp harness.cpp logarithms.cpp
  science.cpp)
target_compile_definitions(ufkit_bench PRIVATE UFKIT_EXAMPLE_PLUGINS="${UFKIT_EXAMPLE_PLUGINS}")
target_link_libraries(ufkit_bench PRIVATE ufkit ufkit_internal benchmark::benchmark)
add_dependencies(ufkit_bench ufkit_plugins products_plugin science_plugin)
if(UFKIT_CUDA)
  # With nvcc's default flags, as its users have them.
  target_sources(ufkit_bench PRIVATE cuda_logs.cu)
  target_compile_definitions(ufkit_bench PRIVATE UFKIT_BENCH_CUDA)
  set_target_properties(ufkit_bench PROPERTIES CUDA_ARCHITECTURES "${UFKIT_CUDA_TARGETS}" CUDA_STANDARD 20)
endif()
