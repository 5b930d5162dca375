# Untried: this file passes `docker compose config`, and has never been run. See docs/running.md.
name: itemwise

x-itemwise: &itemwise
  build: .
  init: true
  restart: unless-stopped
  # Requests and jobs that are under way get time to finish.
  stop_grace_period: 30s
  depends_on:
    database: { condition: service_healthy }
  volumes: [cache:/cache]
  environment:
    DATABASE_URL: postgres://itemwise:${POSTGRES_PASSWORD:?Set it in .env, from openssl rand -hex 32}@database/itemwise
    ITEMWISE_SECRET: ${ITEMWISE_SECRET:?Set it in .env, from openssl rand -hex 32}
    ITEMWISE_URL: ${ITEMWISE_URL:-http://localhost:4000}
    # A proxy on the host reaches the container from the gateway of the network below.
    ITEMWISE_TRUSTED_PROXIES: 172.29.40.1

services:
  serve:
    <<: *itemwise
    command: [serve, --no-work]
    ports: ["127.0.0.1:4000:4000"]
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:4000/readyz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
      start_period: 60s

  worker:
    <<: *itemwise
    command: [worker]

  database:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: itemwise
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=itemwise]
      interval: 5s
      retries: 20

networks:
  default:
    ipam:
      config: [{ subnet: 172.29.40.0/24, gateway: 172.29.40.1 }]

volumes:
  cache:
  database:
