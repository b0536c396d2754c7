# Gives ufkit::ufkit to programs, and ufkit_add_plugin() to plugins.
include("${CMAKE_CURRENT_LIST_DIR}/ufkitTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/UfkitPlugin.cmake")
