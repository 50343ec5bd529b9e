"""What may be done to a loop: interchange, tiling, vectorisation and OpenMP."""
