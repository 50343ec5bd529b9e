"""How a loop moves through memory: strides, arrays, cache lines and reuse."""
