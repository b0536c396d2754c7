# softsign/ is a project of its own, which the tests build as a user would.
add_executable(first_call first_call/main.cpp)
target_link_libraries(first_call PRIVATE ufkit::ufkit ufkit_warnings)
add_dependencies(first_call ufkit_plugins)
