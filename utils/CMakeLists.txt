set(driver clang)
configure_file(ferry-cc ${PROJECT_BINARY_DIR}/bin/ferry-cc @ONLY)
set(driver clang++)
configure_file(ferry-cc ${PROJECT_BINARY_DIR}/bin/ferry-c++ @ONLY)

foreach(name common ferry simulator)
  configure_file(config/${name}.cfg ${PROJECT_BINARY_DIR}/share/ferry/${name}.cfg COPYONLY)
endforeach()
configure_file(../include/ferry.h ${PROJECT_BINARY_DIR}/include/ferry.h COPYONLY)

add_executable(ferry-info ferry-info.c)
target_compile_definitions(ferry-info PRIVATE FERRY_VERSION="${PROJECT_VERSION}")
target_link_libraries(ferry-info PRIVATE ferry-core)
set_target_properties(ferry-info PROPERTIES BUILD_RPATH $ORIGIN/../lib)
