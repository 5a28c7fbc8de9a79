# Each folder is a static library that knows only the public headers. A program gets all the device
# code of each archive that it names, so there is one for each family.
find_package(MPI COMPONENTS C)

# The compiler loads the plugin, so a cross build takes that of a build for this machine.
set(native ${PROJECT_BINARY_DIR})
if(CMAKE_CROSSCOMPILING)
  set(native ${FERRY_NATIVE_BUILD})
  if(NOT EXISTS "${native}/lib/libferry-plugin.so")
    message(FATAL_ERROR "A cross build needs -DFERRY_NATIVE_BUILD, the full path of a finished build.")
  endif()
endif()

function(add_ferry_library folder)
  set(name ferry-${folder})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PRIVATE . ${PROJECT_SOURCE_DIR}/include)
  # Programs would inherit debug information, which slows their device code.
  target_compile_options(${name} PRIVATE
    --config=${native}/share/ferry/library.cfg -O2 -g0)
  target_link_libraries(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  set_source_files_properties(${sources} PROPERTIES
    OBJECT_DEPENDS ${native}/lib/libferry-plugin.so)
  add_dependencies(${name} ferry-plugin)
  install_targets(lib ${name})
  set_property(GLOBAL APPEND PROPERTY ferry_libraries ${folder})
  if(MPI::MPI_C IN_LIST ARGN)
    set_property(GLOBAL APPEND PROPERTY ferry_libraries_with_mpi ${folder})
  endif()
endfunction()

add_ferry_library(reduce)
add_ferry_library(elementwise)
# OpenMPOpt would take a minute over these kernels before they are simplified. The link runs it.
target_compile_options(ferry-elementwise PRIVATE -mllvm=-openmp-opt-disable)

if(MPI_C_FOUND)
  add_ferry_library(collective MPI::MPI_C)
  # So that a program names one archive.
  target_sources(ferry-collective PRIVATE $<TARGET_OBJECTS:ferry-reduce>)
  add_ferry_library(comm MPI::MPI_C)

  # For the examples and the tests.
  list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE includes)
  list(JOIN includes " " includes)
  list(JOIN MPI_C_LIBRARIES " " libraries)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/mpi.flags
    CONTENT "${includes} ${MPI_C_LINK_FLAGS} ${libraries}\n")
endif()
