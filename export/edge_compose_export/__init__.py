"""The toolchain that turns a language model into a bundle.

Its public face is `edge_compose.prepare()` and the command line; these modules may change.
"""
