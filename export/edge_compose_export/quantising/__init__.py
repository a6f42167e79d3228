"""Making a model survive INT8 rounding, and indexing its vocabulary."""
