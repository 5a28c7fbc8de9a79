from pathlib import Path

from spack.package import depends_on, license, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Ferry(CMakePackage):  # type: ignore[misc]  # Spack is not there when the types are checked.
    """An OpenMP offload runtime for Clang, with a simulator of the GPU."""

    # The checkout that holds this recipe.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("Apache-2.0 WITH LLVM-exception")

    version("main", branch="main")

    variant("mpi", default=True, description="Build the libraries that need MPI")
    variant("fortran", default=False, description="Bring the Flang that ferry-flang runs")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("llvm@22 +clang +lld +llvm_dylib +link_llvm_dylib", type=("build", "link", "run"))
    depends_on("llvm targets=amdgpu,nvptx")
    depends_on("llvm +flang", when="+fortran")
    depends_on("mpi", when="+mpi")

    def cmake_args(self) -> list[str]:
        return [
            self.define("FERRY_LLVM_CONFIG", self.spec["llvm"].prefix.bin.join("llvm-config")),
            self.define("FERRY_EXAMPLES", False),
            self.define("CMAKE_DISABLE_FIND_PACKAGE_MPI", self.spec.satisfies("~mpi")),
        ]
