"""Readers and writers: typed numbers, std-curves JSON and point encodings."""
