# conda env create --file environment.yml && conda activate locdb
name: locdb
channels:
  - conda-forge
  - bioconda
dependencies:
  - python=3.12
  - mmseqs2>=14
  - postgresql=17
  - pip
  - pip:
      - --constraint constraints.txt
      - .[cluster]
