"""The chat platforms: events become requests, replies become calls. No decisions are made here."""
