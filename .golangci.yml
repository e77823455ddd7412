version: "2"

run:
  tests: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    misspell:
      locale: UK
      mode: restricted
    errcheck:
      # A failed write to the terminal has nowhere to be reported.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    depguard:
      # Imports point down; docs/architecture.md draws the layers.
      rules:
        contract:
          files: ["**/games/*.go", "!$test"]
          deny:
            - pkg: github.com/evofarm/evofarm
              desc: the contract imports nothing of ours
        concrete-games:
          files: ["!$test", "!**/cmd/**"]
          list-mode: lax
          allow:
            - github.com/evofarm/evofarm/games$
          deny:
            - pkg: github.com/evofarm/evofarm/games/
              desc: only cmd and tests import a concrete game
        foundations:
          files: ["**/games/*/*.go", "!**/games/gametest/*.go", "**/population/*.go", "**/configs/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/evofarm/evofarm/games$
            - github.com/evofarm/evofarm/internal/abandon$
            - github.com/evofarm/evofarm/internal/digest$
            - github.com/evofarm/evofarm/internal/files/bounded$
            - github.com/evofarm/evofarm/internal/gamekit/arguments$
            - github.com/evofarm/evofarm/internal/gamekit/jsonfield$
            - github.com/evofarm/evofarm/internal/gamekit/league$
            - github.com/evofarm/evofarm/internal/text/pattern$
            - github.com/evofarm/evofarm/internal/text/plural$
            - github.com/evofarm/evofarm/internal/text/textcheck$
            - github.com/evofarm/evofarm/internal/text/yamltext$
          deny:
            - pkg: github.com/evofarm/evofarm/
              desc: games, population and configs know only the contract, and its helpers
        parts:
          files: ["**/internal/search/**", "**/internal/store/**", "**/internal/queue/**", "**/internal/wire/**", "**/internal/plugin/**", "!$test"]
          deny:
            - { pkg: github.com/evofarm/evofarm/internal/coordinator, desc: imports point down }
            - { pkg: github.com/evofarm/evofarm/worker, desc: imports point down }
        plugins:
          files: ["**/internal/plugin/**", "!$test"]
          deny:
            - { pkg: github.com/evofarm/evofarm/internal/store, desc: a plugin knows nothing of the farm }
            - { pkg: github.com/evofarm/evofarm/internal/queue, desc: a plugin knows nothing of the farm }
            - { pkg: github.com/evofarm/evofarm/internal/wire, desc: a plugin knows nothing of the farm }
        below-plugins:
          files: ["**/internal/search/**", "**/internal/conform/**", "**/internal/problemfile/**", "!$test"]
          deny:
            - { pkg: github.com/evofarm/evofarm/internal/plugin, desc: imports point down }
        roles:
          files: ["**/coordinator/*.go", "**/worker/*.go", "!$test"]
          deny:
            - { pkg: github.com/evofarm/evofarm/internal/coordinator, desc: coordinator and worker never import each other }
            - { pkg: github.com/evofarm/evofarm/worker, desc: coordinator and worker never import each other }
        assembly:
          files: ["!**/internal/cli/**", "!**/internal/bench/**", "!**/internal/farm/**", "!$test"]
          deny:
            - { pkg: github.com/evofarm/evofarm/internal/farm, desc: imports point down }
            - { pkg: github.com/evofarm/evofarm/internal/web, desc: imports point down }
        trials:
          files: ["!**/internal/cli/**", "!$test"]
          deny:
            - { pkg: github.com/evofarm/evofarm/internal/bench, desc: imports point down }
        command-line:
          files: ["!**/evofarm.go", "!**/internal/cli/**", "!$test"]
          deny:
            - { pkg: github.com/evofarm/evofarm/internal/cli, desc: imports point down }
        no-io:
          files: ["**/population/*.go", "**/internal/search/**", "!$test"]
          deny:
            - { pkg: os, desc: populations and strategies do no I/O }
            - { pkg: net, desc: populations and strategies do no I/O }

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
