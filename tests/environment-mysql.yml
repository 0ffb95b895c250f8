# The MySQL server of the tests.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - mysql-server=8.4
