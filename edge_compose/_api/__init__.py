"""The public API, which the package re-exports."""
