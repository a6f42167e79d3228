"""Fitting the ranker, which gives every confidence, and the gate that chooses by it."""
