# Ferry implements the ABI of one Clang, and its device runtime is bitcode for that LLVM.
set(FERRY_LLVM_VERSION 22)
find_program(FERRY_LLVM_CONFIG llvm-config-${FERRY_LLVM_VERSION} REQUIRED
  DOC "llvm-config of the LLVM to build with and for")
foreach(part version bindir libdir includedir host-target shared-mode)
  execute_process(COMMAND ${FERRY_LLVM_CONFIG} --${part} OUTPUT_VARIABLE llvm_${part}
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
if(NOT llvm_version MATCHES "^${FERRY_LLVM_VERSION}\\.")
  message(FATAL_ERROR
    "Ferry needs LLVM ${FERRY_LLVM_VERSION}, and ${FERRY_LLVM_CONFIG} is of LLVM ${llvm_version}.")
endif()
# The plugin would bring a second copy of LLVM into a Clang that has its own.
if(NOT llvm_shared-mode STREQUAL shared)
  message(FATAL_ERROR "Ferry needs an LLVM that was built with LLVM_LINK_LLVM_DYLIB=ON.")
endif()

set(CMAKE_C_COMPILER ${llvm_bindir}/clang)
set(CMAKE_CXX_COMPILER ${llvm_bindir}/clang++)
set(CMAKE_AR ${llvm_bindir}/llvm-ar)
set(CMAKE_RANLIB ${llvm_bindir}/llvm-ranlib)
