# Ferry's parts find each other by relative paths, in a tree that is the same in the build folder
# and in PREFIX/lib/ferry. No compiler or loader searches there, whatever the prefix, so
# libomptarget.so, libompdevice.a and complex.h are seen only through Ferry's configuration.
set(ferry_tree lib/ferry)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_INSTALL_RPATH ${llvm_libdir} ${libomp_dir})
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

function(install_targets folder)
  install(TARGETS ${ARGN} DESTINATION ${ferry_tree}/${folder})
endfunction()

function(install_from_tree kind path)
  cmake_path(GET path PARENT_PATH folder)
  install(${kind} ${PROJECT_BINARY_DIR}/${path} DESTINATION ${ferry_tree}/${folder})
endfunction()

# `mode` is COPYONLY or @ONLY.
function(add_file source path mode)
  configure_file(${source} ${PROJECT_BINARY_DIR}/${path} ${mode})
  install_from_tree(FILES ${path})
endfunction()

function(add_script source path)
  configure_file(${source} ${PROJECT_BINARY_DIR}/${path} @ONLY)
  install_from_tree(PROGRAMS ${path})
endfunction()
