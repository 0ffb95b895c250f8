# The MySQL server of the tests: the long-term release, which RDS runs.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - mysql-server=8.4
