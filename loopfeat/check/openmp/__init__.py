"""How each loop runs under its OpenMP directives, and what is wrong with them."""
