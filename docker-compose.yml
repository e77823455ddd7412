# A whole farm, for Compose 1.29 or 2. docs/farm.md has the commands and variables.
#
#   docker-compose up -d --build
#   docker-compose exec coordinator evofarm status

x-service: &service
  restart: unless-stopped
  logging:
    driver: json-file
    options: {max-size: 10m, max-file: "3"}

x-checks: &checks
  interval: 5s
  timeout: 5s
  retries: 3
  start_period: 1m

x-build: &build
  context: .
  # A variable of the same name replaces the Dockerfile's default.
  args: [GO_IMAGE, BASE_IMAGE]

# Unless a token is given, the coordinator generates the file and the others wait for it.
x-token: &token
  EVOFARM_TOKEN: ${EVOFARM_TOKEN:-}
  EVOFARM_TOKEN_FILE: /secrets/token

services:
  redis:
    <<: *service
    image: ${REDIS_IMAGE:-redis:7.4.11-bookworm}
    user: redis
    # A best is acknowledged only once it is on disk, and is never evicted. Protected
    # mode, where an image has it on, would turn the coordinator's container away.
    command: redis-server --dir /data --appendonly yes --appendfsync always --maxmemory-policy noeviction --protected-mode no
    networks: [store]
    volumes:
      - redis:/data
    healthcheck:
      <<: *checks
      test: [CMD, redis-cli, -e, ping]

  # The queue is disposable, so its data has no volume.
  nats:
    <<: *service
    image: ${NATS_IMAGE:-nats:2.15.3-alpine}
    # The coordinator's user, who alone may read the token.
    user: "10001:10001"
    environment: *token
    # The token goes through a file, since all the host's users can read a command line.
    command:
      - sh
      - -euc
      - |
        trap exit TERM
        until [ -n "$$EVOFARM_TOKEN" ] || [ -s "$$EVOFARM_TOKEN_FILE" ]; do sleep 1; done
        token=$${EVOFARM_TOKEN:-$$(cat "$$EVOFARM_TOKEN_FILE")}
        token=$$(printf %s "$$token" | sed 's/^[[:space:]]*//; s/[[:space:]]*$$//; s/[\\"]/\\&/g')
        umask 077
        printf 'http: "127.0.0.1:8222"\nauthorization { token: "%s" }\n' "$${token:?is blank}" >/tmp/nats.conf
        exec nats-server --config /tmp/nats.conf --jetstream --store_dir /tmp/nats
    ports:
      - ${BIND_ADDRESS:-127.0.0.1}:${NATS_PORT:-4222}:4222
    volumes:
      - secrets:/secrets:ro
    healthcheck:
      <<: *checks
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:8222/healthz"]

  coordinator:
    <<: *service
    build: *build
    command: >-
      coordinator /problems --config /configs/farm.yaml --mirror /bests
      --listen 0.0.0.0:7170 --redis redis://redis:6379 --nats nats://nats:4222
    environment:
      <<: *token
      EVOFARM_HOSTS: ${EVOFARM_HOSTS:-}
      EVOFARM_ALLOW_COMMANDS: ${EVOFARM_ALLOW_COMMANDS:-}
      # Tells "evofarm invite" what is published.
      EVOFARM_ADVERTISE: http://${BIND_ADDRESS:-127.0.0.1}:${API_PORT:-7170},nats://${BIND_ADDRESS:-127.0.0.1}:${NATS_PORT:-4222}
    networks: [default, store]
    ports:
      - ${BIND_ADDRESS:-127.0.0.1}:${API_PORT:-7170}:7170
    volumes:
      - coordinator:/data
      - secrets:/secrets
      - ${BESTS:-bests}:/bests
      # Folders, because a file that is mounted alone goes stale when an editor replaces it.
      # In this long form a misspelt folder is an error, and not a new, empty one.
      - {type: bind, source: "${CONFIGS:-./configs}", target: /configs, read_only: true}
      - {type: bind, source: "${PROBLEMS:-./examples/lifter}", target: /problems, read_only: true}
    healthcheck:
      <<: *checks
      test: [CMD, evofarm, health, "http://127.0.0.1:7170"]
    # This orders the stop, so that the last bests are stored. It must not ask for
    # health: NATS starts only once the coordinator has made the token.
    depends_on: [redis, nats]

  worker:
    <<: *service
    build: *build
    command: worker --nats nats://nats:4222 --health-listen 127.0.0.1:7171
    environment:
      <<: *token
      EVOFARM_THREADS: ${EVOFARM_THREADS:-}
      EVOFARM_ALLOW_COMMANDS: ${EVOFARM_ALLOW_COMMANDS:-}
    volumes:
      # Shared: each worker locks an outbox of its own, and adopts orphaned ones.
      - workers:/data
      - secrets:/secrets:ro
    healthcheck:
      <<: *checks
      test: [CMD, evofarm, health, "http://127.0.0.1:7171"]
    depends_on: [coordinator, nats]

networks:
  # Redis has no password, so only the coordinator shares its network.
  store:
    internal: true

volumes:
  redis:
  coordinator:
  bests:
  workers:
  secrets:
