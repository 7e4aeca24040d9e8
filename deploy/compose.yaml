# Copy example.env to .env in this folder, then: docker compose up --detach
# COMPOSE_PROFILES in .env adds Redis with workers, and SearXNG.
name: formulabel

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-formulabel: &formulabel
  <<: *confined
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  read_only: true
  tmpfs: [/tmp]
  stop_grace_period: 90s

services:
  bot:
    <<: *formulabel
    env_file: .env
    volumes: ["data:/data"]

  worker:
    <<: *formulabel
    profiles: [redis]
    command: [worker]
    # No env_file: a worker opens strangers' pictures, and needs no token.
    environment:
      FORMULABEL_REDIS_URL: redis://redis:6379
      FORMULABEL_WORKERS: ${FORMULABEL_WORKERS:-}
      FORMULABEL_JOB_SECONDS: ${FORMULABEL_JOB_SECONDS:-}
      FORMULABEL_JOB_MEGABYTES: ${FORMULABEL_JOB_MEGABYTES:-}
      FORMULABEL_CATALOGUES: ${FORMULABEL_CATALOGUES:-}
      FORMULABEL_PAGES: ${FORMULABEL_PAGES:-}
    depends_on: [redis]

  redis:
    <<: *confined
    profiles: [redis]
    image: redis:7.4-alpine
    user: redis
    read_only: true
    # Jobs hold users' messages and pictures, so nothing is written to disk.
    command: [redis-server, --save, "", --appendonly, "no", --maxmemory, 1gb]

  searxng:
    profiles: [searxng]
    image: searxng/searxng:${SEARXNG_TAG:-latest}
    restart: unless-stopped
    environment:
      SEARXNG_SECRET: ${SEARXNG_SECRET:-}
    volumes: ["./searxng.yml:/etc/searxng/settings.yml:ro"]

volumes:
  data:
