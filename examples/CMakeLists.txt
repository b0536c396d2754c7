# The examples, built for the tests and benchmarks and never installed. Those with a CMakeLists.txt of their own
# also build outside this tree.
set(UFKIT_EXAMPLE_NAMES products science signal CACHE INTERNAL "")
set(UFKIT_EXAMPLE_PLUGINS "${PROJECT_BINARY_DIR}/test-plugins" CACHE INTERNAL "")

foreach(name IN LISTS UFKIT_EXAMPLE_NAMES)
  ufkit_add_plugin(${name} TABLE ${name}/${name}.json OUTPUT_DIRECTORY "${UFKIT_EXAMPLE_PLUGINS}")
  target_link_libraries(${name}_plugin PRIVATE ufkit_warnings)
endforeach()

add_executable(first_call first_call/main.cpp)
target_link_libraries(first_call PRIVATE ufkit::ufkit ufkit_warnings)
add_dependencies(first_call ufkit_plugins)

add_executable(products products/main.cpp)
target_link_libraries(products PRIVATE ufkit::ufkit ufkit_warnings)
target_compile_definitions(products PRIVATE UFKIT_EXAMPLE_PLUGINS="${UFKIT_EXAMPLE_PLUGINS}")
add_dependencies(products products_plugin)

if(UFKIT_CUDA)
  find_package(CUDAToolkit REQUIRED)
  if(TARGET CUDA::cublas)
    add_subdirectory(cublas_matmul)
  endif()
endif()
