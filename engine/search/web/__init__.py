"""The sources that are reached over the network."""
