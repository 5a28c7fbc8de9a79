# The passes are C. Only their registration, for which LLVM has no C interface, is C++.
file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(ferry-plugin MODULE ${sources})
target_compile_definitions(ferry-plugin PRIVATE _GNU_SOURCE)
target_compile_options(ferry-plugin PRIVATE -fvisibility=hidden
  $<$<COMPILE_LANGUAGE:CXX>:-std=c++17 -fno-exceptions -g0>)
target_include_directories(ferry-plugin PRIVATE ../hostrt ../include)
target_link_libraries(ferry-plugin PRIVATE ferry-bitcode)
install_targets(lib ferry-plugin)
