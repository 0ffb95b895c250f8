# What `make test` and `make lint` add to environment.yml.
# Each is the newest that installs beside the others, but Spark and Java are Glue's.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gtest=1.17
  - pytest=9
  - pytest-xdist=3
  - hypothesis=6
  - pyarrow=25
  - pandas=3
  - postgresql=18
  - psycopg2=2.9
  - pymysql=1
  - fastavro=1
  - cramjam=2
  - minio-server=2025
  - moto=5
  - flask=3
  - flask-cors
  - awscli=1
  - pyathena=3
  - pyiceberg=0.11
  - playwright-python=1
  - pyspark=4.1
  - openjdk=17
  - clang-tools=22
  - clang-22=22
  - ruff=0.16
  - mypy=1.20
