package:
  name: mastic
  version: 0.1.0

source:
  path: ..

build:
  script:
    env:
      # npm needs it behind a proxy that has its own authority.
      NODE_EXTRA_CA_CERTS: ${{ env.get("NODE_EXTRA_CA_CERTS", default="") }}
    content:
      - cmake -S . -B build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release
        -DCMAKE_INSTALL_PREFIX="$PREFIX" -DPython_EXECUTABLE="$PYTHON"
      - cmake --build build --parallel "$CPU_COUNT"
      - cmake --install build

requirements:
  build:
    - gcc_linux-64 16.*
    - gxx_linux-64 16.*
    - cmake 4.4.*
    - ninja
    - nodejs 26.*
  host:
    - python 3.13.*
    - libarrow 25.*
    - libparquet 25.*
    - aws-sdk-cpp
    - aws-crt-cpp
    - simdjson 4.*
    - fast_float 8.*
    - fmt 12.*
    - re2
    - icu
    - openssl 3.*
    - zlib
    - isa-l
    - xxhash
    - nlohmann_json 3.12.*
    - libpq 18.*
    - mariadb-connector-c 3.*
    - orc
    - pugixml
    - sqlitecpp 3.3.*
    - nanobind 2.*
    - cli11 2.*
    - cereal 1.3.*
    - cpp-httplib 0.43.*
  run:
    - python
    - libduckdb 1.5.*
    - rclone
    - boto3

tests:
  - script: sh examples/demo.sh scratch
    files:
      source: [examples/]

about:
  summary: Runs AWS Glue job scripts on a C++ engine
