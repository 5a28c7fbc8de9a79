# Ferry inside another project, as FetchContent puts it. It has its own compiler and flags, and the
# project's flags come from ferry-cc, so it is built apart while the project is configured.
set(build ${CMAKE_CURRENT_BINARY_DIR}/build)
set(prefix ${CMAKE_CURRENT_BINARY_DIR}/prefix)

set(options -DFERRY_EXAMPLES=OFF)
foreach(name FERRY_LLVM_CONFIG CMAKE_MAKE_PROGRAM CMAKE_DISABLE_FIND_PACKAGE_MPI MPI_C_COMPILER)
  if(${name})
    list(APPEND options -D${name}=${${name}})
  endif()
endforeach()
string(REPLACE " Multi-Config" "" generator ${CMAKE_GENERATOR})
set(jobs $ENV{CMAKE_BUILD_PARALLEL_LEVEL})
if(NOT jobs)
  cmake_host_system_information(RESULT jobs QUERY NUMBER_OF_LOGICAL_CORES)
endif()

message(STATUS "Building Ferry in ${build}")
set(run COMMAND_ERROR_IS_FATAL ANY COMMAND ${CMAKE_COMMAND} -E env --unset=DESTDIR ${CMAKE_COMMAND})
execute_process(${run} -S ${CMAKE_CURRENT_SOURCE_DIR} -B ${build} -G ${generator} ${options})
execute_process(${run} --build ${build} --parallel ${jobs})
execute_process(${run} --install ${build} --prefix ${prefix})

include(${prefix}/lib/cmake/Ferry/FerryConfig.cmake)
if(Ferry_NOT_FOUND_MESSAGE)
  message(FATAL_ERROR "${Ferry_NOT_FOUND_MESSAGE}")
endif()
