cmake_minimum_required(VERSION 3.25)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(cublas_matmul CXX)
  find_package(ufkit REQUIRED)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}")
else()
  set(folder "${ufkit_BINARY_DIR}/test-plugins")
endif()

ufkit_add_plugin(cublas_matmul OUTPUT_DIRECTORY "${folder}" SOURCES cublas_matmul.cpp)

find_package(CUDAToolkit 13 REQUIRED)
target_link_libraries(cublas_matmul_plugin PRIVATE CUDA::cublas CUDA::cudart_static
                      $<TARGET_NAME_IF_EXISTS:ufkit_warnings>)
