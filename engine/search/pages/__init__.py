"""From an HTML page to its formulas, and how well each answers a term."""
