# What a prefix holds outside Ferry's own tree. Nothing here names the prefix, so it can be moved.
set(public ${CMAKE_CURRENT_BINARY_DIR}/public)
file(REMOVE_RECURSE ${public})
install(DIRECTORY ${public}/ DESTINATION .)

file(MAKE_DIRECTORY ${public}/bin ${public}/include ${public}/lib)
foreach(path bin/ferry-cc bin/ferry-c++ bin/ferry-flang bin/ferry-info include/ferry include/ferry.h
    lib/libferry.so lib/libferry.so.${ferry_soversion})
  file(CREATE_LINK ../${ferry_tree}/${path} ${public}/${path} SYMBOLIC)
endforeach()

install(FILES ../LICENSE.txt DESTINATION share/doc/ferry RENAME copyright)
install(FILES ../README.md ../CHANGELOG.md DESTINATION share/doc/ferry)
install(DIRECTORY ../docs ../examples DESTINATION share/doc/ferry PATTERN CMakeLists.txt EXCLUDE)

get_property(libraries GLOBAL PROPERTY ferry_libraries)
get_property(libraries_with_mpi GLOBAL PROPERTY ferry_libraries_with_mpi)
configure_file(FerryConfig.cmake.in ${public}/lib/cmake/Ferry/FerryConfig.cmake @ONLY)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${public}/lib/cmake/Ferry/FerryConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)

function(add_pkg_config module configuration)
  list(JOIN ARGN " " flags)
  set(flags "--config=\${prefix}/${ferry_tree}/share/ferry/${configuration}.cfg ${flags}")
  configure_file(ferry.pc.in ${public}/lib/pkgconfig/${module}.pc @ONLY)
endfunction()
add_pkg_config(ferry ferry -fopenmp)
add_pkg_config(ferry-simulator simulator -fopenmp -fopenmp-targets=nvptx64-nvidia-cuda)

configure_file(modulefile.in ${public}/share/modulefiles/ferry/${PROJECT_VERSION} @ONLY)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Ferry developers" CACHE STRING "The maintainer of the package")
set(CPACK_PACKAGE_DESCRIPTION "Ferry replaces LLVM's device runtime and libomptarget under an \
unmodified\nClang. Without a GPU, it runs the same GPU code on a simulator.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
# dpkg-shlibdeps adds the libraries. These are for what the wrappers run, and for libLLVM, which it
# can take to be llvm-dev's because of that package's link.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(v ${FERRY_LLVM_VERSION})
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "clang-${v}, clang-tools-${v}, lld-${v}, llvm-${v}, libomp-${v}-dev, libllvm${v}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "flang-${v}, libopenmpi-dev, rocm-device-libs")
# Keeps the loader's cache in step with the links in lib/.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/triggers "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_BINARY_DIR}/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
