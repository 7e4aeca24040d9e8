"""Trains the network that finds formulas on a page: `python -m training.layout`."""
