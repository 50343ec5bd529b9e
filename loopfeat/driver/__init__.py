"""Running a query over many files: in this process, in workers or on a cluster."""
