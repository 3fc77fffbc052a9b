"""Saturated 64-bit limbs, in x86-64 assembly with mulx, adcx and adox."""
