"""The command as a process: its standard streams, its signals and its exit status."""
