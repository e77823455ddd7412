# A worker or coordinator that can run this game's commands. The game itself arrives by "evofarm game push".
# First build evofarm's own image, in its checkout: docker build -t evofarm .
FROM evofarm
USER root
RUN apt-get update && apt-get install -y --no-install-recommends python3 && rm -rf /var/lib/apt/lists/*
USER 10001:10001
