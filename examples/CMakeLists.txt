# These are built as a user would build them: for FERRY_ARCH, this machine's GPU or the simulator.
function(add_mpi_example name library)
  set(program ${PROJECT_BINARY_DIR}/examples/${name})
  add_custom_command(OUTPUT ${program}
    COMMAND ${PROJECT_BINARY_DIR}/bin/ferry-cc -O2 -Wall -Wextra -Werror
      ${CMAKE_CURRENT_SOURCE_DIR}/${name}.c -l${library} @${PROJECT_BINARY_DIR}/mpi.flags -lm
      -o ${program}
    DEPENDS ${name}.c ${library} ferry ferry-plugin simulator-check simulator-mark
      ompdevice-nvptx64-nvidia-cuda ompdevice-amdgcn-amd-amdhsa
    VERBATIM)
  add_custom_target(${name}-example ALL DEPENDS ${program})
endfunction()

if(TARGET ferry-collective)
  add_mpi_example(adasum ferry-collective)
  add_mpi_example(jacobi ferry-comm)
endif()
