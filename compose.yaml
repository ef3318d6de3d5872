# docs/deployment.md has the steps.
x-factlight: &factlight
  build: .
  image: factlight
  restart: unless-stopped
  stop_grace_period: 20s
  volumes: [data:/data]
  # Any FACTLIGHT_ setting in this file reaches the containers.
  env_file: [{ path: .env, required: false }]
  environment:
    FACTLIGHT_DATABASE_URL: postgresql://factlight:${POSTGRES_PASSWORD:?choose one, of letters and digits}@postgres/factlight
    FACTLIGHT_REDIS_URL: redis://redis
    FACTLIGHT_LOG_LEVEL: ${FACTLIGHT_LOG_LEVEL:-info}
    # These are also taken from the shell.
    FACTLIGHT_CONTACT:
    FACTLIGHT_API_KEY:
    FACTLIGHT_OFFLINE:
    FACTLIGHT_SOURCES:
    FACTLIGHT_LLM:
    FACTLIGHT_LLM_MODEL:
    FACTLIGHT_LLM_API_KEY:
    FACTLIGHT_TAVILY_KEY:
    FACTLIGHT_BRAVE_KEY:
    FACTLIGHT_SEARXNG_URL:
    FACTLIGHT_GOOGLE_FACT_CHECK_KEY:
    FACTLIGHT_GOOGLE_GRAPH_KEY:
    FACTLIGHT_GOOGLE_VISION_KEY:
    FACTLIGHT_RETENTION_DAYS:
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  api:
    <<: *factlight
    command: [serve, --host, 0.0.0.0, --no-jobs]
    ports: ["127.0.0.1:8787:8787"]
    healthcheck:
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:8787/v1/ready').raise_for_status()"]
      start_period: 10m
  worker:
    <<: *factlight
    command: [worker]
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: factlight
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, factlight]
      interval: 2s
  redis:
    image: redis:7
    restart: unless-stopped
    # It holds only a cache and counters, so no text is written to disk.
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, volatile-ttl]

volumes:
  data:
  postgres:
