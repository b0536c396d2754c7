# Each shipped plugin is a folder with NAME.json in it, built just as anyone else's is.
set(UFKIT_PLUGINS log linalg)

set(folder "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${UFKIT_SHIPPED_PLUGINS}")
add_custom_target(ufkit_plugins)
foreach(name IN LISTS UFKIT_PLUGINS)
  ufkit_add_plugin(${name} TABLE ${name}/${name}.json OUTPUT_DIRECTORY "${folder}")
  target_link_libraries(${name}_plugin PRIVATE ufkit_warnings)
  add_dependencies(ufkit_plugins ${name}_plugin)
  install(TARGETS ${name}_plugin DESTINATION "${CMAKE_INSTALL_LIBDIR}/${UFKIT_SHIPPED_PLUGINS}")
  install(FILES "${folder}/${name}.json" DESTINATION "${CMAKE_INSTALL_LIBDIR}/${UFKIT_SHIPPED_PLUGINS}")
endforeach()
