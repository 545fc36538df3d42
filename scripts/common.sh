# shellcheck shell=bash
# What the scripts share: packages and the build. Messages go to standard error, so that standard
# output is vbench's alone.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
[[ ! -x /usr/local/cuda/bin/nvcc ]] || PATH=$PATH:/usr/local/cuda/bin

say() { echo "vbench: $*" >&2; }

# Installs those of the Debian packages that are missing. Without root, it only names them.
need_packages() {
  local package missing=()
  if ! command -v dpkg-query >/dev/null; then
    say "this is not Debian or Ubuntu; going on with what is there (wanted: $*)"
    return
  fi
  for package; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null | sort -u) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    say "not root, so going on with what is there. To add what is lacking:"
    say "  sudo apt-get install ${missing[*]}"
    say "or, without root, set VBENCH_CONDA=1 to take it from conda-forge"
    return
  fi
  say "installing ${missing[*]}"
  apt-get update -qq >&2
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}

# conda_create PREFIX ARGUMENT... makes a conda-forge environment, unless it is there.
conda_create() {
  local prefix=$1 tool
  shift
  [[ ! -d $prefix/conda-meta ]] || return 0
  tool=$(command -v micromamba || command -v mamba || command -v conda) || {
    say "this needs micromamba, mamba or conda on the PATH"
    return 1
  }
  say "installing from conda-forge into $prefix: $*"
  if [[ $1 == --file ]]; then
    "$tool" env create --yes --quiet --prefix "$prefix" "$@" >&2
  else
    "$tool" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
  fi
}

need_build_packages() {
  if [[ -n ${VBENCH_CONDA:-} || -d $build/conda ]]; then
    conda_create "$build/conda" --file "$root/environment.yml"
    export PATH=$build/conda/bin:$PATH CMAKE_PREFIX_PATH=$build/conda
    return
  fi
  local packages=(g++ cmake ninja-build pkg-config libboost-dev libcli11-dev libfmt-dev libhwloc-dev
    libhwy-dev libjs-chart.js libsimdjson-dev libtomlplusplus-dev nlohmann-json3-dev
    libtbb-dev ocl-icd-opencl-dev opencl-clhpp-headers)
  # An MPI that is already there, such as a cluster's module, is the one to use.
  command -v mpicc >/dev/null || packages+=(libopenmpi-dev openmpi-bin)
  [[ $(uname -m) != x86_64 ]] || packages+=(gcc-offload-nvptx)
  need_packages "${packages[@]}"
}

# configure_in FOLDER [CMAKE OPTION...] configures, unless there is nothing new to say.
configure_in() {
  local folder=$1 generator=()
  shift
  if (($#)) || [[ ! -e $folder/cmake_install.cmake ]]; then
    [[ -e $folder/CMakeCache.txt ]] || ! command -v ninja >/dev/null || generator=(-G Ninja)
    cmake -S "$root" -B "$folder" "${generator[@]}" "$@" >&2
  fi
}

# compile_in FOLDER [TARGET...]
compile_in() {
  local folder=$1
  shift
  # A compiler process takes up to a gigabyte, and a login node is shared.
  cmake --build "$folder" ${1:+--target "$@"} \
    --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(($(nproc) < 8 ? $(nproc) : 8))}" >&2
}

# build_in FOLDER [CMAKE OPTION...]
build_in() {
  configure_in "$@"
  compile_in "$1"
}
