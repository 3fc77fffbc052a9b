"""Field arithmetic with the modulus given at run time."""
