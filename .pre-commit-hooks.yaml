# No file names are passed or filtered: any file that is included, or a submodule, can break a loop.
- id: loopfeat
  name: loopfeat check
  description: Fail when a loop has lost its parallelism since the baseline in loopfeat.toml.
  language: python
  entry: loopfeat check
  args: [.]
  pass_filenames: false
  always_run: true
- id: loopfeat-against-head
  name: loopfeat check against HEAD
  description: Fail when a loop has lost its parallelism since the last commit.
  language: python
  entry: loopfeat check --against HEAD
  args: [.]
  pass_filenames: false
  always_run: true
