"""Everything about formulas. Callers use `engine.facade.Engine` and the values in `engine.values`."""
