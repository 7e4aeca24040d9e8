"""Servers that play Discord and Telegram on loopback, for the real chat libraries to talk to."""
