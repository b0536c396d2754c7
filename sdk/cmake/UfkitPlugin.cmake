#[[
ufkit_add_plugin(NAME [TABLE file] [OUTPUT_DIRECTORY folder] [CPU_ONLY] [SOURCES file...])

Adds the target NAME_plugin, which leaves NAME.json and libNAME.so in the output folder.

  TABLE             by default NAME.json in the current source folder
  OUTPUT_DIRECTORY  by default the current binary folder
  CPU_ONLY          leaves the CUDA loops out
  SOURCES           for a plugin written by hand against ufkit/abi.h: these are built, and nothing is generated
]]
macro(ufkit_add_plugin)
  # A macro, because a language can be enabled only at directory scope. Who builds no plugin needs no nvcc.
  include("${UFKIT_CMAKE_FOLDER}/UfkitCuda.cmake")
  _ufkit_add_plugin(${ARGV})
endmacro()

set(UFKIT_CMAKE_FOLDER "${CMAKE_CURRENT_LIST_DIR}" CACHE INTERNAL "")

function(_ufkit_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "CPU_ONLY" "TABLE;OUTPUT_DIRECTORY" "SOURCES")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "ufkit_add_plugin(${name}): unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT arg_TABLE)
    set(arg_TABLE "${name}.json")
  endif()
  cmake_path(ABSOLUTE_PATH arg_TABLE)
  cmake_path(GET arg_TABLE FILENAME table_name)
  if(NOT table_name STREQUAL "${name}.json")
    message(FATAL_ERROR "ufkit_add_plugin(${name}): the table must be called ${name}.json, not ${table_name}")
  endif()
  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

  set(target ${name}_plugin)
  _ufkit_plugin_library(${target} ${name} "${arg_TABLE}" "${arg_OUTPUT_DIRECTORY}")
  if(arg_SOURCES)
    target_sources(${target} PRIVATE ${arg_SOURCES})
    return()
  endif()

  _ufkit_generate("${arg_TABLE}" "${CMAKE_CURRENT_BINARY_DIR}/${name}_generated" cpu cuda)
  target_sources(${target} PRIVATE "${cpu}")
  if(UFKIT_CUDA AND NOT arg_CPU_ONLY)
    target_sources(${target} PRIVATE "${cuda}")
    target_compile_definitions(${target} PRIVATE UFKIT_PLUGIN_HAS_CUDA)
  endif()
endfunction()

# Writes a table's code into a folder, and returns the paths of its two source files.
function(_ufkit_generate table folder cpu_variable cuda_variable)
  add_custom_command(OUTPUT "${folder}/loops.hpp" "${folder}/cpu.cpp" "${folder}/cuda.cu"
                     COMMAND ufkit::generate "${table}" "${folder}"
                     DEPENDS "${table}" ufkit::generate VERBATIM)
  set(${cpu_variable} "${folder}/cpu.cpp" PARENT_SCOPE)
  set(${cuda_variable} "${folder}/cuda.cu" PARENT_SCOPE)
endfunction()

# A plugin's library, with no code yet, and the checked copy of its table.
function(_ufkit_plugin_library target name table folder)
  add_library(${target} MODULE)
  if(NOT table STREQUAL "${folder}/${name}.json")
    add_custom_command(OUTPUT "${folder}/${name}.json"
                       COMMAND ufkit::generate "${table}"
                       COMMAND "${CMAKE_COMMAND}" -E copy "${table}" "${folder}/${name}.json"
                       DEPENDS "${table}" ufkit::generate VERBATIM)
    target_sources(${target} PRIVATE "${folder}/${name}.json")
  endif()
  # The expression stops multi-config generators from adding a subfolder.
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY "$<1:${folder}>"
                        C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden
                        UFKIT_TABLE "${table}")
  _ufkit_compile_kernels(${target})
  target_link_options(${target} PRIVATE "LINKER:--version-script=${UFKIT_CMAKE_FOLDER}/plugin.map"
                      "LINKER:--no-undefined" "LINKER:--as-needed")
endfunction()

# Contraction is off so that every path rounds alike. The two other maths flags change no value: they let the
# vectoriser ignore errno and exception flags. The parameter lets it check that a gufunc's many outputs are apart.
function(_ufkit_compile_kernels target)
  target_link_libraries(${target} PRIVATE ufkit::sdk)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C,CXX>:-fno-fast-math;-ffp-contract=off;-fno-math-errno;-fno-trapping-math>"
    "$<$<AND:$<COMPILE_LANGUAGE:C,CXX>,$<NOT:$<CONFIG:Debug>>>:-O3>"
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=vect-max-version-for-alias-checks=64>"
    "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--compress-mode=size;-Xfatbin=-compress-all>")
  if(UFKIT_CUDA)
    set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES "${UFKIT_CUDA_TARGETS}" CUDA_RUNTIME_LIBRARY Static
                          CUDA_STANDARD 20)
  endif()
endfunction()
