find_package(CLI11 2.1 REQUIRED)

add_executable(ufkit_cli
  main.cpp
  command_line.cpp
  commands/devices.cpp
  commands/list.cpp
  commands/resolve.cpp
  commands/run.cpp
  commands/show.cpp
  commands/keywords.cpp
  commands/lookup.cpp
  commands/plan.cpp
  commands/table_facts.cpp
  io/console.cpp
  io/file.cpp
  io/output_files.cpp
  io/temporary_path.cpp
  npy/header.cpp
  npy/read.cpp
  npy/write.cpp
  text/array_text.cpp
  text/columns.cpp
  text/literal.cpp
  text/number_text.cpp)
target_include_directories(ufkit_cli PRIVATE .)
target_link_libraries(ufkit_cli PRIVATE ufkit::ufkit ufkit_warnings CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(ufkit_cli PROPERTIES OUTPUT_NAME ufkit)

install(TARGETS ufkit_cli)
