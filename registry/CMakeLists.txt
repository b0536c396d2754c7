add_library(ufkit_registry OBJECT
  src/library.cpp src/library_file.cpp src/names.cpp src/registry.cpp src/resolution_cache.cpp src/search_path.cpp
  src/ufunc_info.cpp)
target_link_libraries(ufkit_registry PUBLIC ufkit_internal ${CMAKE_DL_LIBS})
# With the standard filesystem, Boost.DLL needs no compiled Boost library.
target_compile_definitions(ufkit_registry PRIVATE
  BOOST_DLL_USE_STD_FS UFKIT_SHIPPED_PLUGINS="${UFKIT_SHIPPED_PLUGINS}")

install(DIRECTORY include/ TYPE INCLUDE)
