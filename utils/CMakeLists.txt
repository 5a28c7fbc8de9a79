set(driver clang)
configure_file(ferry-cc ${PROJECT_BINARY_DIR}/bin/ferry-cc @ONLY)
set(driver clang++)
configure_file(ferry-cc ${PROJECT_BINARY_DIR}/bin/ferry-c++ @ONLY)
set(driver flang)
configure_file(ferry-cc ${PROJECT_BINARY_DIR}/bin/ferry-flang @ONLY)
foreach(step flang ptxas)
  configure_file(flang-steps ${PROJECT_BINARY_DIR}/libexec/ferry/${step} @ONLY)
endforeach()
file(GLOB adapt CONFIGURE_DEPENDS flang-adapt/*.c)
add_executable(flang-adapt ${adapt})
target_include_directories(flang-adapt PRIVATE ../hostrt ../include)
target_link_libraries(flang-adapt PRIVATE ferry-bitcode)
set_target_properties(flang-adapt PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/ferry)

set(simulator_steps ${PROJECT_BINARY_DIR}/libexec/ferry/simulator)
foreach(linker clang-nvlink-wrapper ld.lld)
  configure_file(simulator-link ${simulator_steps}/${linker} @ONLY)
endforeach()
add_executable(simulator-check simulator-check.c)
target_link_libraries(simulator-check PRIVATE ferry-sim-objects)
set_target_properties(simulator-check PROPERTIES
  OUTPUT_NAME check RUNTIME_OUTPUT_DIRECTORY ${simulator_steps})

foreach(name common ferry flang flang-simulator link simulator simulator-link)
  configure_file(config/${name}.cfg ${PROJECT_BINARY_DIR}/share/ferry/${name}.cfg COPYONLY)
endforeach()
set(mark ${PROJECT_BINARY_DIR}/share/ferry/simulator_mark.o)
add_custom_command(OUTPUT ${mark} DEPENDS config/simulator_mark.c
  COMMAND ${CMAKE_C_COMPILER} --target=nvptx64-nvidia-cuda -march= -nogpulib -flto -c
    ${CMAKE_CURRENT_SOURCE_DIR}/config/simulator_mark.c -o ${mark})
add_custom_target(simulator-mark ALL DEPENDS ${mark})

configure_file(../include/ferry.h ${PROJECT_BINARY_DIR}/include/ferry.h COPYONLY)
configure_file(wrappers/complex.h ${PROJECT_BINARY_DIR}/include/complex.h COPYONLY)

add_executable(ferry-info ferry-info.c)
target_compile_definitions(ferry-info PRIVATE FERRY_VERSION="${PROJECT_VERSION}")
target_link_libraries(ferry-info PRIVATE ferry-core)
set_target_properties(ferry-info PROPERTIES BUILD_RPATH $ORIGIN/../lib)
