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
        # The upper groups, from the top: each rule names the only files that may import a group.
        cli:
          files:
            - "!${config-path}/evofarm.go"
            - "!$test"
          deny:
            - { pkg: github.com/evofarm/evofarm/internal/cli, desc: imports point down }
        commands:
          files:
            - "!${config-path}/benchmarks/internal/suite/*.go" # for the Go template's game
            - "!${config-path}/internal/cli/**"
            - "!$test"
          deny:
            - { pkg: github.com/evofarm/evofarm/internal/bench, desc: imports point down }
            - { pkg: github.com/evofarm/evofarm/internal/newgame, desc: imports point down }
            - { pkg: github.com/evofarm/evofarm/internal/match, desc: imports point down }
            - { pkg: github.com/evofarm/evofarm/internal/submit, desc: imports point down }
        farm:
          files:
            - "!${config-path}/internal/{cli,bench,newgame,match,submit}/**"
            - "!$test"
          deny:
            - { pkg: github.com/evofarm/evofarm/internal/farm, desc: imports point down }
        roles:
          files:
            - "!${config-path}/internal/{cli,bench,newgame,match,submit,farm}/**"
            - "!$test"
          deny:
            - { pkg: github.com/evofarm/evofarm/coordinator$, desc: imports point down }
            - { pkg: github.com/evofarm/evofarm/worker, desc: imports point down }
            - { pkg: github.com/evofarm/evofarm/internal/web, desc: imports point down }
        export:
          files:
            - "!${config-path}/internal/{cli,bench,newgame,match,farm,input}/**"
            - "!$test"
          deny:
            - { pkg: github.com/evofarm/evofarm/internal/export, desc: imports point down }
        restore:
          files:
            - "!${config-path}/coordinator/*.go"
            - "!$test"
          deny:
            - { pkg: github.com/evofarm/evofarm/coordinator/internal/restore, desc: imports point down }
            - { pkg: github.com/evofarm/evofarm/coordinator/internal/report, desc: imports point down }
        dispatch:
          files:
            - "!${config-path}/coordinator/*.go"
            - "!${config-path}/coordinator/internal/{restore,report}/**"
            - "!$test"
          deny:
            - { pkg: github.com/evofarm/evofarm/coordinator/internal/dispatch, desc: imports point down }
            - { pkg: github.com/evofarm/evofarm/coordinator/internal/submissions, desc: imports point down }
        bests:
          files:
            - "!${config-path}/coordinator/*.go"
            - "!${config-path}/coordinator/internal/{restore,report,submissions,dispatch}/**"
            - "!$test"
          deny:
            - { pkg: github.com/evofarm/evofarm/coordinator/internal/bests, desc: imports point down }
        registry:
          files:
            - "!${config-path}/coordinator/*.go"
            - "!${config-path}/coordinator/internal/{restore,report,submissions,dispatch,bests}/**"
            - "!$test"
          deny:
            - { pkg: github.com/evofarm/evofarm/coordinator/internal/registry, desc: imports point down }
        records:
          files:
            - "!${config-path}/coordinator/*.go"
            - "!${config-path}/coordinator/internal/{restore,report,submissions,dispatch,bests,registry}/**"
            - "!$test"
          deny:
            - { pkg: github.com/evofarm/evofarm/coordinator/internal/records, desc: imports point down }
        api-and-queue:
          files:
            - "!${config-path}/internal/{cli,bench,newgame,match,submit,farm}/**"
            - "!${config-path}/{coordinator,worker,internal/web,internal/export,internal/input}/**"
            - "!$test"
          deny:
            - { pkg: github.com/evofarm/evofarm/internal/api, desc: imports point down }
            - { pkg: github.com/evofarm/evofarm/internal/queue, desc: imports point down }
        formats:
          files:
            - "!${config-path}/internal/{cli,bench,newgame,match,submit,farm}/**"
            - "!${config-path}/{coordinator,worker,internal/web,internal/export,internal/input}/**"
            - "!${config-path}/internal/{api,queue}/**"
            - "!$test"
          deny:
            - { pkg: github.com/evofarm/evofarm/internal/wire, desc: imports point down }
            - { pkg: github.com/evofarm/evofarm/internal/backup, desc: imports point down }
            - { pkg: github.com/evofarm/evofarm/internal/view, desc: imports point down }
            - { pkg: github.com/evofarm/evofarm/internal/schedule, desc: imports point down }
        plugin:
          files:
            - "!${config-path}/evofarm.go"
            - "!${config-path}/internal/{cli,bench,newgame,match,submit,farm}/**"
            - "!${config-path}/{coordinator,worker,internal/web,internal/export,internal/input}/**"
            - "!${config-path}/internal/{api,queue,wire,backup,view,schedule,plugin}/**"
            - "!$test"
          deny:
            - { pkg: github.com/evofarm/evofarm/internal/plugin, desc: imports point down }
        storage:
          files:
            - "!${config-path}/internal/{cli,bench,newgame,match,submit,farm}/**"
            - "!${config-path}/coordinator/**"
            - "!${config-path}/internal/replica/**"
            - "!$test"
          deny:
            - { pkg: github.com/evofarm/evofarm/internal/replica, desc: only the coordinator and what starts it use the store }
            - { pkg: github.com/evofarm/evofarm/internal/store, desc: only the coordinator and what starts it use the store }
        # The lower groups: each rule names all that a group may import.
        known:
          files:
            - "${config-path}/internal/known/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/evofarm/evofarm/internal/problemfile
            - github.com/evofarm/evofarm/internal/files
            - github.com/evofarm/evofarm/internal/text
            - github.com/evofarm/evofarm/games$
          deny:
            - { pkg: github.com/evofarm/evofarm/, desc: imports point down }
        search:
          files:
            - "${config-path}/internal/{search,problemfile,conform}/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/evofarm/evofarm/internal/search/tuner
            - github.com/evofarm/evofarm/internal/parameter
            - github.com/evofarm/evofarm/population
            - github.com/evofarm/evofarm/configs
            - github.com/evofarm/evofarm/internal/gamekit
            - github.com/evofarm/evofarm/internal/ability
            - github.com/evofarm/evofarm/internal/abandon
            - github.com/evofarm/evofarm/internal/codec
            - github.com/evofarm/evofarm/internal/digest
            - github.com/evofarm/evofarm/internal/files
            - github.com/evofarm/evofarm/internal/process
            - github.com/evofarm/evofarm/internal/text
            - github.com/evofarm/evofarm/games$
          deny:
            - { pkg: github.com/evofarm/evofarm/, desc: imports point down }
        gametest:
          files:
            - "${config-path}/games/gametest/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/evofarm/evofarm/internal/conform
            - github.com/evofarm/evofarm/games$
          deny:
            - { pkg: github.com/evofarm/evofarm/, desc: imports point down }
        settings-and-games:
          files:
            - "${config-path}/{population,configs,answers}/**"
            - "${config-path}/games/*/**"
            - "!${config-path}/games/gametest/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/evofarm/evofarm/internal/gamekit
            - github.com/evofarm/evofarm/internal/ability
            - github.com/evofarm/evofarm/internal/abandon
            - github.com/evofarm/evofarm/internal/codec
            - github.com/evofarm/evofarm/internal/digest
            - github.com/evofarm/evofarm/internal/files
            - github.com/evofarm/evofarm/internal/parameter
            - github.com/evofarm/evofarm/internal/process
            - github.com/evofarm/evofarm/internal/text
            - github.com/evofarm/evofarm/games$
          deny:
            - { pkg: github.com/evofarm/evofarm/, desc: imports point down }
        gamekit:
          files:
            - "${config-path}/internal/{gamekit,access}/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/evofarm/evofarm/internal/gamekit
            - github.com/evofarm/evofarm/internal/ability
            - github.com/evofarm/evofarm/internal/abandon
            - github.com/evofarm/evofarm/internal/codec
            - github.com/evofarm/evofarm/internal/digest
            - github.com/evofarm/evofarm/internal/files
            - github.com/evofarm/evofarm/internal/process
            - github.com/evofarm/evofarm/internal/text
            - github.com/evofarm/evofarm/games$
          deny:
            - { pkg: github.com/evofarm/evofarm/, desc: imports point down }
        replica:
          files:
            - "${config-path}/internal/replica/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/evofarm/evofarm/internal/store
            - github.com/evofarm/evofarm/internal/ability
            - github.com/evofarm/evofarm/internal/abandon
            - github.com/evofarm/evofarm/internal/codec
            - github.com/evofarm/evofarm/internal/digest
            - github.com/evofarm/evofarm/internal/files
            - github.com/evofarm/evofarm/internal/process
            - github.com/evofarm/evofarm/internal/text
            - github.com/evofarm/evofarm/games$
          deny:
            - { pkg: github.com/evofarm/evofarm/, desc: imports point down }
        helpers:
          files:
            - "${config-path}/internal/{store,process,codec,files}/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/evofarm/evofarm/internal/abandon
            - github.com/evofarm/evofarm/internal/files/bounded
            - github.com/evofarm/evofarm/internal/process/cputime
            - github.com/evofarm/evofarm/internal/text
            - github.com/evofarm/evofarm/games$
          deny:
            - { pkg: github.com/evofarm/evofarm/, desc: imports point down }
        text:
          files:
            - "${config-path}/internal/{text,ability,abandon,digest,parameter}/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/evofarm/evofarm/internal/text
            - github.com/evofarm/evofarm/games$
          deny:
            - { pkg: github.com/evofarm/evofarm/, desc: imports point down }
        contract:
          files:
            - "${config-path}/games/*.go"
            - "!$test"
          list-mode: lax
          deny:
            - { pkg: github.com/evofarm/evofarm/, desc: the contract imports nothing of ours }
        concrete-games:
          files:
            - "!${config-path}/{cmd,benchmarks}/**"
            - "!$test"
          deny:
            - { pkg: github.com/evofarm/evofarm/games/, desc: "only cmd, benchmarks and tests import a concrete game" }
        benchmarks:
          files:
            - "!${config-path}/benchmarks/**"
            - "!$test"
          deny:
            - { pkg: github.com/evofarm/evofarm/benchmarks, desc: the product does not depend on what measures it }
        no-io:
          files:
            - "${config-path}/{population,internal/search,internal/schedule}/**"
            - "!$test"
          deny:
            - { pkg: os, desc: "populations, strategies and the schedule do no I/O" }
            - { pkg: net, desc: "populations, strategies and the schedule do no I/O" }

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
