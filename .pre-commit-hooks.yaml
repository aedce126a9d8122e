# pre-commit installs this repository with pip. Its pyproject.toml builds nothing, and depends on the command's wheel.
- id: skew
  name: skew check
  description: Checks the schemas in skew.toml.
  entry: skew check
  language: python
  pass_filenames: false
  always_run: true
