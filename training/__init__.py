"""Makes the model files. Not installed with the bot."""
