"""Runs the engine's jobs away from the event loop: in worker processes, here or on other machines."""
