# Builds vbench without root: VBENCH_CONDA=1 scripts/run.sh
# For the CUDA backends, put an nvcc of CUDA 12 or later on the PATH.
name: vbench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - pkg-config
  - clhpp
  - cli11
  - fmt
  - libboost-headers
  - libhwloc
  - libhwy
  - libxml2-devel # hwloc's pkg-config file names it
  - nlohmann_json
  - ocl-icd
  - openmpi
  - simdjson
  - tbb-devel
  - tomlplusplus
