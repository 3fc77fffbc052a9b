"""The group that every ladder is written against, and the program that a ladder is traced into."""
