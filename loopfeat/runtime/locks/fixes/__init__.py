"""One module for each family of fixes. Each offers only what it can show to be safe."""
