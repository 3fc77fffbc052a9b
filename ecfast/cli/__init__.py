"""The `ecfast` command."""
