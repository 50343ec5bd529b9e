"""C text to IR: preprocess, lex, parse, type and lower."""
