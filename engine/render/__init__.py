"""Formulas and their marks become PNG pictures."""
