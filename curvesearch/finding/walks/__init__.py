"""The orders in which a search goes through the primes of one size."""
