"""Formulas for a term: sources, extraction and ranking."""
