"""A package, so that its modules clash with none of the extension's tests."""
