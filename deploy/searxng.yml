use_default_settings: true
search:
  formats: [html, json]
server:
  # The limiter allows four JSON searches an hour. No port is published, so only the bot can ask.
  limiter: false
  public_instance: false
