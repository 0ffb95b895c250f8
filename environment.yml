# What `make` and `make demo` need: the compiler, the libraries and Python.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - gxx=14
  - cmake=4
  - ninja=1
  - ccache=4
  - mold=2
  - libarrow=25
  - libparquet=25
  - aws-sdk-cpp=1.11
  - simdjson=4
  - fast_float=8
  - fmt=12
  - re2=2025
  - icu=78
  - openssl=3
  - zlib=1
  - xxhash=0.8
  - nlohmann_json=3.12
  - libduckdb=1.5
  - libpq=18
  - sqlitecpp=3.3
  - nanobind=2
  - cli11=2
  - boto3=1
