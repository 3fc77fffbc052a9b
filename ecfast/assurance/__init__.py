"""Evidence that a kernel is constant-time, as it was compiled."""
