"""Fitting the trigger: the network that gives `confidence`, and the threshold on it."""
