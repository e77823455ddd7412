# A whole farm, for Compose 1.29 or 2. docs/compose.md has the commands and variables.
#
#   docker-compose up -d --build
#   docker-compose logs coordinator | head   # says what to do next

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

# Unless a token is given, the coordinator generates the file and the workers wait for it.
x-token: &token
  EVOFARM_TOKEN: ${EVOFARM_TOKEN:-}
  EVOFARM_TOKEN_FILE: /secrets/token

x-bests: &bests ${BESTS:-./best-answers}:/bests
# A folder, because a file that is mounted alone goes stale when an editor replaces it.
# In this long form a misspelt folder is an error, and not a new, empty one.
x-configs: &configs {type: bind, source: "${CONFIGS:-./configs}", target: /configs, read_only: true}

services:
  # Docker makes a missing folder as root. This step gives the folder of answers to the coordinator's user and to the
  # group of the host's user, so that both can write there. Then it ends. It leaves a folder of other files or folders alone.
  prepare:
    build: *build
    user: "0:0"
    cap_drop: [ALL]
    cap_add: [CHOWN, DAC_OVERRIDE, FOWNER, FSETID]
    network_mode: none
    entrypoint:
      - sh
      - -c
      - |
        [ -z "$$(ls -A /bests)" ] || [ -f /bests/.evofarm-manifest.json ] || exit 0
        [ -z "$$(find /bests -mindepth 1 -maxdepth 1 -type d ! -name .evofarm-replaced ! -user 10001)" ] || exit 0
        group=$$(stat -c %g /bests)
        [ "$$group" != 0 ] || group=$$(stat -c %g /configs)
        find /bests -type d -exec chown -h "10001:$$group" {} + -exec chmod u+rwx,g+rwxs {} +
        # Some file systems have no owners. The coordinator says so if it cannot write.
        exit 0
    volumes: [*bests, *configs]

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

  nats:
    <<: *service
    image: ${NATS_IMAGE:-nats:2.15.3-alpine}
    # The coordinator's user, who alone may read the config.
    user: "10001:10001"
    # The coordinator writes the config, with the users' permissions and the certificate.
    # It changes with the token, and NATS cannot reload such a change.
    command:
      - sh
      - -euc
      - |
        trap exit TERM
        until [ -s /secrets/nats.conf ]; do sleep 1; done
        while true; do
          config=$$(cat /secrets/nats.conf)
          printf '%s\nhttp: "127.0.0.1:8222"\n' "$$config" >/tmp/nats.conf
          nats-server --config /tmp/nats.conf &
          while [ "$$config" = "$$(cat /secrets/nats.conf)" ]; do kill -0 $$!; sleep 1; done
          kill $$!
          wait
        done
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
    # The group may write in new subfolders of /bests too.
    entrypoint: [sh, -c, 'umask 002 && exec evofarm "$$@"', sh]
    command: >-
      coordinator /problems --config /configs/farm.yaml --mirror /bests
      --listen 0.0.0.0:7170 --redis redis://redis:6379 --nats nats://nats:4222
    environment:
      <<: *token
      EVOFARM_COMPOSE: "true"
      EVOFARM_NATS_CONFIG: /secrets/nats.conf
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
      - *bests
      - *configs
      - {type: bind, source: "${PROBLEMS:-./examples/lifter}", target: /problems, read_only: true}
    healthcheck:
      <<: *checks
      test: [CMD, evofarm, health, "http://127.0.0.1:7170"]
    # This orders the stop, so that the last bests are stored. It must not ask for
    # health: NATS starts only once the coordinator has written its config.
    depends_on:
      prepare: {condition: service_completed_successfully}
      redis: {condition: service_started}
      nats: {condition: service_started}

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
  # This is used only with BESTS=bests.
  bests:
  workers:
  secrets:
