"""Evidence about a kernel beyond `verify`: standalone C with known answers, and constant time."""
