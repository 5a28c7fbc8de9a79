# shellcheck shell=bash source=test/support/scenario.sh
# What the scenarios share. Each starts in an empty folder outside the checkout, with a space in its
# path, and follows sections of docs/installing.md.
source "$ROOT/test/support/scenario.sh" 'ferry test'

export PREFIX=$SCRATCH/prefix LLVM=/usr/lib/llvm-22 ARCH=sim
export CMAKE_GENERATOR=Ninja
unset LD_LIBRARY_PATH

# usage: new_project [ADDRESS]
# Enters a new folder that has the example and the manual's build file.
new_project() {
  cd "$(mktemp -d -p "$SCRATCH")"
  cp "$ROOT/examples/dot.c" .
  case ${1-} in
  *:cmake) manual "$1" >CMakeLists.txt ;;
  *:make) manual "$1" >Makefile ;;
  esac
}

# Installs the build elsewhere, and moves it.
install_moved() {
  cmake --install "$BUILD" --prefix "$SCRATCH/first" >/dev/null
  mv "$SCRATCH/first" "$PREFIX"
}

# Runs a command that must load Ferry, and nothing of Ferry's or of LLVM's offloading from elsewhere
# than the scratch folder.
run() {
  LD_DEBUG=files LD_DEBUG_OUTPUT=$SCRATCH/loader "$@"
  sed -n 's/.*calling init: //p' "$SCRATCH"/loader.* >"$SCRATCH/loaded"
  rm "$SCRATCH"/loader.*
  grep -q '/libferry' "$SCRATCH/loaded"
  if grep -E '/lib(ferry|omptarget)[^/]*$' "$SCRATCH/loaded" | grep -v "^$SCRATCH/.*/libferry" >&2; then
    exit 1
  fi
}

# Sets LLVM to a copy that is laid out as LLVM's own build is, with an offload runtime of its own
# that fails any link which reads it. Programs that find the rest by their own path are real copies.
make_site_llvm() {
  local site=$SCRATCH/llvm host file
  host=$("$LLVM/bin/llvm-config" --host-target)
  cp -as "$LLVM" "$site"
  cp --remove-destination "$LLVM"/bin/{clang,clang-linker-wrapper,llvm-config} "$site/bin"
  rm "$site"/lib/libomp.so*
  mkdir -p "$site"/lib/{"$host",nvptx64-nvidia-cuda,amdgcn-amd-amdhsa}
  cp -L "$LLVM"/lib/libomp.so{,.5} "$site/lib/$host"
  for file in {.,"$host"}/libomptarget.so {nvptx64-nvidia-cuda,amdgcn-amd-amdhsa}/libompdevice.a; do
    cp --remove-destination "$ROOT/README.md" "$site/lib/$file"
  done
  LLVM=$site
}
