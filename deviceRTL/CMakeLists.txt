# One source, built to bitcode for each GPU vendor. CMake has one C compiler per project, and that
# is Clang, so a target differs from a host library only by its flags.
file(GLOB sources CONFIGURE_DEPENDS *.c)

function(add_device_runtime triple)
  set(name ompdevice-${triple})
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  # -ffreestanding would stop the runtime from being inlined into user code. The ABI fixes the
  # entry points' parameters, used or not.
  target_compile_options(${name} PRIVATE
    --target=${triple} ${ARGN} -O2 -g0 -nogpulib -nostdlibinc -fvisibility=hidden
    -fconvergent-functions -flto -Wno-unused-parameter)
  set_target_properties(${name} PROPERTIES
    OUTPUT_NAME ompdevice
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/${triple})
  install_targets(lib/${triple} ${name})
endfunction()

# Flags that the user gives for the host mean nothing to a GPU.
set(CMAKE_C_FLAGS "")
set(CMAKE_SYSROOT "")
add_device_runtime(nvptx64-nvidia-cuda -march= --cuda-feature=+ptx63)
add_device_runtime(amdgcn-amd-amdhsa "SHELL:-Xclang -mcode-object-version=none")
