- id: skew
  name: skew check
  description: Checks every subject in skew.toml. Needs `skew` on PATH.
  entry: skew check
  language: system
  pass_filenames: false
  always_run: true
