"""Random programs from a grammar of GNU C.

Values stay small and pointers stay well inside their arrays, so most parts pass the sanitizers.
What those cannot see is ruled out by construction: every object is initialised, a side effect
stands only where C sequences it, and `restrict` guards only an array that has no other way in.
"""
