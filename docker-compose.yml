# A whole farm, for Compose 1.29 or 2. See docs/farm.md.
#
#   docker-compose up -d --build --scale worker=2
#   docker-compose exec coordinator evofarm status
#
# No port is published: only these containers can reach Redis and NATS.

x-evofarm: &evofarm
  build:
    context: .
    # A variable of the same name replaces the Dockerfile's default.
    args: [GO_IMAGE, BASE_IMAGE]
  restart: unless-stopped

services:
  redis:
    image: ${REDIS_IMAGE:-redis:7.4.6-bookworm}
    # A best is acknowledged only once it is on disk, and is never evicted. Protected
    # mode, where an image has it on, would turn the coordinator's container away.
    command: redis-server --dir /data --appendonly yes --appendfsync always --maxmemory-policy noeviction --protected-mode no
    volumes:
      - redis:/data
    restart: unless-stopped

  # The queue is disposable, so it has no volume.
  nats:
    image: ${NATS_IMAGE:-nats:2.15.3}
    command: --jetstream --store_dir /tmp/nats
    restart: unless-stopped

  # It exits if Redis is not ready yet, and is restarted. It waits for NATS.
  coordinator:
    <<: *evofarm
    command: coordinator /problems --redis redis://redis:6379 --nats nats://nats:4222 --config /configs/farm.yaml --data /data
    volumes:
      - coordinator:/data
      # Folders, because a file that is mounted alone goes stale when an editor replaces it.
      - ./configs:/configs:ro
      - ${PROBLEMS:-./examples/lifter}:/problems:ro
    depends_on: [redis, nats]

  worker:
    <<: *evofarm
    command: worker --nats nats://nats:4222 --data /data
    volumes:
      # Shared: each worker locks an outbox of its own, and adopts abandoned ones as it starts.
      - workers:/data
    depends_on: [nats]

volumes:
  redis:
  coordinator:
  workers:
