cmake_minimum_required(VERSION 3.25)
project(products CXX)
find_package(ufkit REQUIRED)

ufkit_add_plugin(products OUTPUT_DIRECTORY plugins)

add_executable(products main.cpp)
target_link_libraries(products PRIVATE ufkit::ufkit)
target_compile_definitions(products PRIVATE UFKIT_EXAMPLE_PLUGINS="${CMAKE_CURRENT_BINARY_DIR}/plugins")
add_dependencies(products products_plugin)
