"""MathML, LaTeX and typed text become one layout tree, and that an operator tree."""
