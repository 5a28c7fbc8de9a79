cmake_minimum_required(VERSION 3.25)
project(Targets C CXX Fortran)
find_package(Ferry REQUIRED COMPONENTS ${COMPONENT})

set(sum ../../../driver/Inputs/sum.c)
add_executable(cxx ${sum})
set_source_files_properties(${sum} PROPERTIES LANGUAGE CXX)
target_link_libraries(cxx PRIVATE Ferry::ferry)

add_executable(fortran ../device.f90)
target_link_libraries(fortran PRIVATE Ferry::ferry)

find_package(MPI REQUIRED COMPONENTS C)
add_executable(jacobi ../../../../examples/jacobi.c)
target_link_libraries(jacobi PRIVATE Ferry::comm)
