# In a clone: conda env create -f environment.yml && conda activate regression-course
name: regression-course
channels:
  - conda-forge
dependencies:
  - python>=3.11,<3.14
  - pip
  # From pip, so that every way of installing gets the same versions.
  - pip:
      - -r requirements.txt
      - -e .
