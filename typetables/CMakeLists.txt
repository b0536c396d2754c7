add_library(ufkit_typetables OBJECT
  src/casting.cpp src/dtype.cpp src/json_node.cpp src/loop_types.cpp src/resolve.cpp src/table.cpp src/text.cpp)
target_link_libraries(ufkit_typetables PUBLIC ufkit_internal PRIVATE nlohmann_json::nlohmann_json)

install(DIRECTORY include/ TYPE INCLUDE)
install(FILES table.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/ufkit)
