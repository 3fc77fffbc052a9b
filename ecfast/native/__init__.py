"""From a recipe to a loaded table: built in, cached, compiled or interpreted."""
