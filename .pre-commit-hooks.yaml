# No file names are passed: a changed header can break a loop in a C file that did not change.
- id: loopfeat
  name: loopfeat check
  description: Fail when a loop has lost its parallelism since the baseline in loopfeat.toml.
  language: python
  entry: loopfeat check
  args: [.]
  pass_filenames: false
  files: '\.(c|h|i|inc|def)$|(^|/)(loopfeat[^/]*\.(toml|json)|pyproject\.toml)$'
- id: loopfeat-against-head
  name: loopfeat check against HEAD
  description: Fail when a loop has lost its parallelism since the last commit.
  language: python
  entry: loopfeat check --against HEAD
  args: [.]
  pass_filenames: false
  files: '\.(c|h|i|inc|def)$|(^|/)(loopfeat\.toml|pyproject\.toml)$'
