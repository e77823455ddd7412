name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    # .ci/run installs Debian 12's packages. The container has no Docker client, so the Compose test skips.
    container:
      image: golang:1.26-bookworm
      # The tests kill process groups, whose orphans someone must reap.
      options: --init
    steps:
      - uses: actions/checkout@v7
      # Another user owns the checkout, which git would refuse.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      # The contests' data is not ours to publish.
      - run: .ci/run --without-contest-data
