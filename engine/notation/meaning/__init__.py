"""The operator tree: what a layout tree means, in a normal form that remembers where it was written."""
