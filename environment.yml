# What `make` and `make demo` need: the compiler, the libraries and Python.
# Each is the newest that installs beside the others, but Python is Glue's.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - gxx=16
  - cmake=4.4
  - ninja=1
  - ccache=4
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
  - isa-l=2
  - xxhash=0.8
  - nlohmann_json=3.12
  - libduckdb=1.5
  - libpq=18
  - mariadb-connector-c=3
  - orc=2
  - pugixml=1
  - sqlitecpp=3.3
  - nanobind=2
  - cli11=2
  - cereal=1.3
  - cpp-httplib=0.43
  - rclone=1
  - boto3=1
