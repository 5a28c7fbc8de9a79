cmake_minimum_required(VERSION 3.25)

if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  include(packaging/subproject.cmake)
  return()
endif()

include(packaging/llvm.cmake)
project(Ferry VERSION 0.1.0 DESCRIPTION "OpenMP offload runtime for Clang" LANGUAGES C CXX)
# Rises when a program that was linked against an older libferry would no longer run.
set(ferry_soversion 0)

# LLVM's own build puts libomp in a folder for each target, and Debian in the system's. A cross
# build finds the target's LLVM at the same path under the sysroot.
find_library(libomp omp REQUIRED NO_CACHE NO_DEFAULT_PATH
  PATHS ${llvm_libdir}/${llvm_host-target} ${llvm_libdir} /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
cmake_path(GET libomp PARENT_PATH libomp_dir)
string(REPLACE "${CMAKE_SYSROOT}/" / libomp_dir ${libomp_dir})

include(packaging/tree.cmake)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
add_compile_options(-Wall -Wextra -Werror)

add_subdirectory(deviceRTL)
add_subdirectory(hostrt)
add_subdirectory(plugin)
add_subdirectory(utils)
add_subdirectory(lib)
option(FERRY_EXAMPLES "Build the examples that need MPI" ON)
if(FERRY_EXAMPLES AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(examples)
endif()
add_subdirectory(packaging)
add_subdirectory(test/support/hsa EXCLUDE_FROM_ALL)
