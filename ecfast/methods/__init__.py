"""The built-in methods of scalar multiplication: where each applies, its options and its ladder."""
