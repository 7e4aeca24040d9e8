"""Trains the network that says what a picture is: `python -m training.classifier`."""
