"""The probes that make a run log each reference, call and iteration."""
