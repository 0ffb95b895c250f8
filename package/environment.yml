# What `make wheel` and `make conda-package` add.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - hatchling=1
  - wheel=0.48
  - patchelf=0.19
  - rattler-build=0.63
