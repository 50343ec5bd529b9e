"""The values that `--default-size` gives to the names of one function."""
