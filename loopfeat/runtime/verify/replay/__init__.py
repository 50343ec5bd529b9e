"""From the log of a run to what each execution of each loop did."""
