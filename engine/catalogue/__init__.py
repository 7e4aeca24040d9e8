"""The known formulas, as data files by field, and their loader."""
