"""A user's own formulas and ladders: counted, proved, compiled and timed."""
