"""From a file and its flags to preprocessed text, by the system's compiler."""
