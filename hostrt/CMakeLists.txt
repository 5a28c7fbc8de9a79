add_compile_definitions(_GNU_SOURCE)
# Tables of operations and Clang's ABI fix many parameters that a function has no use for.
add_compile_options(-fvisibility=hidden -Wno-unused-parameter)
add_link_options(LINKER:--no-undefined)
include_directories(. ${PROJECT_SOURCE_DIR}/include)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(ferry-support STATIC ${support})

# All below the entry points, which ferry-info and the unit tests use too.
file(GLOB core CONFIGURE_DEPENDS core/*.c backend/cuda/*.c backend/hsa/*.c)
add_library(ferry-core STATIC ${core})
target_link_libraries(ferry-core PUBLIC ferry-support ${libomp})
target_include_directories(ferry-core PUBLIC . ${PROJECT_SOURCE_DIR}/include)

file(GLOB entry CONFIGURE_DEPENDS entry/*.c)
file(GLOB_RECURSE observers CONFIGURE_DEPENDS observe/*.c)
add_library(ferry SHARED ${entry} ${observers})
set_source_files_properties(entry/warp.c PROPERTIES COMPILE_OPTIONS -fopenmp)
target_link_libraries(ferry PRIVATE ferry-core)
# Its own threads outlive a dlclose.
target_link_options(ferry PRIVATE LINKER:-z,nodelete)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/libferry.map)
target_link_options(ferry PRIVATE LINKER:--version-script=${exports},--no-undefined-version)
set_target_properties(ferry PROPERTIES SOVERSION ${ferry_soversion} LINK_DEPENDS ${exports})
# The modules are found beside this one, also when it is loaded through its link in PREFIX/lib.
set_target_properties(ferry PROPERTIES
  INSTALL_RPATH "$ORIGIN;$ORIGIN/../${ferry_tree}/lib;${libomp_dir}")
# Clang links every offloading program with -lomptarget.
add_custom_command(TARGET ferry POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink libferry.so $<TARGET_FILE_DIR:ferry>/libomptarget.so)
install_from_tree(FILES lib/libomptarget.so)

# Only the modules below, which compile at run time, need libLLVM.
add_library(ferry-bitcode STATIC jit/bitcode.c jit/lifetime.c jit/values.c)
target_include_directories(ferry-bitcode SYSTEM PUBLIC ${CMAKE_SYSROOT}${llvm_includedir})
target_link_libraries(ferry-bitcode PUBLIC ferry-support ${CMAKE_SYSROOT}${llvm_libdir}/libLLVM.so)

file(GLOB simulator CONFIGURE_DEPENDS backend/sim/*.c)
add_library(ferry-sim-objects OBJECT ${simulator})
target_link_libraries(ferry-sim-objects PUBLIC ferry-bitcode m ${libomp})
target_include_directories(ferry-sim-objects PUBLIC . ${PROJECT_SOURCE_DIR}/include)
add_library(ferry-sim MODULE)
target_link_libraries(ferry-sim PRIVATE ferry-sim-objects)

# The simulator again, with the checker. Of the core it takes only the wording of events.
file(GLOB check CONFIGURE_DEPENDS check/*.c)
add_library(ferry-check MODULE ${check})
target_link_libraries(ferry-check PRIVATE ferry-sim-objects ferry-core)

add_library(ferry-ptx MODULE jit/ptx.c)
target_link_libraries(ferry-ptx PRIVATE ferry-bitcode)

install_targets(lib ferry ferry-sim ferry-check ferry-ptx)
