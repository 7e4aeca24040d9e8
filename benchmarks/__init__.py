"""Accuracy and speed beside the baselines and peers."""
