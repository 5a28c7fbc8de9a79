cmake_minimum_required(VERSION 3.25)

# Ferry implements the ABI of one Clang, and its device runtime is bitcode for that LLVM.
set(FERRY_LLVM_VERSION 22)
find_program(FERRY_LLVM_CONFIG llvm-config-${FERRY_LLVM_VERSION} REQUIRED
  DOC "llvm-config of the LLVM to build with and for")
foreach(part bindir libdir includedir)
  execute_process(COMMAND ${FERRY_LLVM_CONFIG} --${part} OUTPUT_VARIABLE llvm_${part}
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
set(CMAKE_C_COMPILER ${llvm_bindir}/clang)
set(CMAKE_CXX_COMPILER ${llvm_bindir}/clang++)
set(CMAKE_AR ${llvm_bindir}/llvm-ar)
set(CMAKE_RANLIB ${llvm_bindir}/llvm-ranlib)

project(Ferry VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options(-Wall -Wextra -Werror)

add_subdirectory(deviceRTL)
add_subdirectory(hostrt)
add_subdirectory(plugin)
add_subdirectory(utils)
add_subdirectory(lib)
add_subdirectory(examples)
add_subdirectory(test/support/hsa EXCLUDE_FROM_ALL)
