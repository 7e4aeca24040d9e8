"""Training pictures: formulas from real LaTeX and a grammar, typeset and then damaged."""
