# The project itself is installed by postBuild, which runs once the repository is in the image.
channels:
  - conda-forge
dependencies:
  - python=3.14
  - nodejs=26
  - pip
