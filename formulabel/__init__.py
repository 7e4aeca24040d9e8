"""The program: command line, configuration and workers. It wires the other packages together."""
