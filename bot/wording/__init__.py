"""What the bot says about the engine's results. The command line says the same."""
