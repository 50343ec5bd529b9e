"""Following one loop while the program runs, until it is clear whether its iterations collide."""
