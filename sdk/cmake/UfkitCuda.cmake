# Turns CUDA on if nvcc is there, and picks the GPUs to build for. Include it at directory scope.
find_program(UFKIT_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATH_SUFFIXES bin PATHS /usr/local/cuda)
mark_as_advanced(UFKIT_NVCC)
if(UFKIT_NVCC OR CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})
  set(_ufkit_has_nvcc ON)
else()
  set(_ufkit_has_nvcc OFF)
endif()
option(UFKIT_CUDA "Build the CUDA paths" ${_ufkit_has_nvcc})
set(UFKIT_CUDA_ARCHS "" CACHE STRING "GPUs to build for, such as 80;90. Empty means the local GPU, else 90")

if(NOT UFKIT_CUDA)
  message(STATUS "ufkit: building for the CPU only")
  return()
endif()

if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX} AND UFKIT_NVCC)
  set(CMAKE_CUDA_COMPILER "${UFKIT_NVCC}" CACHE FILEPATH "CUDA compiler")
endif()

set(_ufkit_archs "${UFKIT_CUDA_ARCHS}")
if(NOT _ufkit_archs)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  RESULT_VARIABLE _ufkit_query_failed OUTPUT_VARIABLE _ufkit_archs ERROR_QUIET)
  if(_ufkit_query_failed OR NOT _ufkit_archs MATCHES "^[0-9]")
    set(_ufkit_archs 90)
  endif()
endif()
# Machine code only: PTX would be compiled by the driver at run time.
string(REPLACE "." "" _ufkit_archs "${_ufkit_archs}")
string(REGEX MATCHALL "[0-9]+[af]?" _ufkit_archs "${_ufkit_archs}")
if(NOT _ufkit_archs)
  message(FATAL_ERROR "UFKIT_CUDA_ARCHS is \"${UFKIT_CUDA_ARCHS}\"; give numbers such as 80;90, or leave it empty")
endif()
list(REMOVE_DUPLICATES _ufkit_archs)
list(TRANSFORM _ufkit_archs APPEND -real OUTPUT_VARIABLE UFKIT_CUDA_TARGETS)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES ${UFKIT_CUDA_TARGETS})
endif()

enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13)
  message(FATAL_ERROR "ufkit needs CUDA 13, but ${CMAKE_CUDA_COMPILER} is ${CMAKE_CUDA_COMPILER_VERSION}. "
                      "Set CUDACXX to a newer nvcc, or build for the CPU with -DUFKIT_CUDA=OFF")
endif()
# CMake learnt this flag in 3.25.2, and Debian 12 has 3.25.1.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
message(STATUS "ufkit: building CUDA code for ${_ufkit_archs}")
