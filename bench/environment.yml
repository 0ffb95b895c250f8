# The peers that `make bench` runs beside Mastic.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - python-duckdb=1.5
  - polars=1.44
  - pyspark=4.1
  - openjdk=17
  - time=1
  - boto3=1
  - playwright-python=1
  - duckdb-extension-httpfs=1.5
  - matplotlib-base=3
