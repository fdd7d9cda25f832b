name: warpsweep
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pandas>=2.2
  - pyarrow
  - python-duckdb
  - matplotlib-base
  - ipykernel
  - nbclient
  - notebook
