"""The `portable` layout: standard operators, fixed shapes, an explicit mask, and QDQ weights."""
