# Builds the console. It stands apart, since the tests' Playwright is tied to an older Node.js.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - nodejs=26
