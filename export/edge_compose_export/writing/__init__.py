"""A bundle's files."""
