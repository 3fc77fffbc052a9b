"""What the x86-64 targets share: instructions, register allocation, and C for AVX2."""
