"""Names a formula and its parts: subexpressions, candidates, checks and the choice of labels."""
