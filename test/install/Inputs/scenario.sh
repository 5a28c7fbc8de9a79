# shellcheck shell=bash
# What the scenarios share. Each starts in an empty folder outside the checkout, with a space in its
# path, and follows sections of docs/installing.md.
set -euo pipefail

SCRATCH=$(mktemp -d -t 'ferry test.XXXXXX')
trap 'rm -rf "$SCRATCH"' EXIT
cd "$SCRATCH"
export PREFIX=$SCRATCH/prefix LLVM=/usr/lib/llvm-22 ARCH=sim
export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=2 OMP_TARGET_OFFLOAD=mandatory
unset LD_LIBRARY_PATH

# usage: code LANGUAGE <PAGE
code() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{//!p}"; }

# usage: block SECTION LANGUAGE
block() { sed -n "/^## $1\$/,/^## /p" "$ROOT/docs/installing.md" | code "$2"; }

follow() {
  local commands
  commands=$(block "$1" sh)
  eval "${commands:?no such section}" >&2
}

# Enters a new folder that has the example and a section's build file.
new_project() {
  cd "$(mktemp -d -p "$SCRATCH")"
  cp "$ROOT/examples/dot.c" .
  block "$1" cmake >CMakeLists.txt
  block "$1" make >Makefile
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

# Makes a git repository of the working tree, with the changes that are not yet committed.
clone() {
  git init -q -b main "$1"
  git -C "$1" --work-tree="$ROOT" add -A
  git -C "$1" -c user.name=test -c user.email=test@localhost commit -qm test
  git -C "$1" reset -q --hard
}
