"""One question a module, each a function of the IR."""
