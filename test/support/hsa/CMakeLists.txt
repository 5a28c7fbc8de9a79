# Needs ROCm's own headers, so only `utils/setup --test` builds it.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(hsa-double SHARED ${sources})
target_compile_options(hsa-double PRIVATE -fvisibility=hidden -Wno-unused-parameter)
target_link_options(hsa-double PRIVATE LINKER:--no-undefined)
target_link_libraries(hsa-double PRIVATE ferry-core)
set_target_properties(hsa-double PROPERTIES OUTPUT_NAME hsa-runtime64 SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/hsa-double
  INSTALL_RPATH "$ORIGIN/..;${libomp_dir}")
