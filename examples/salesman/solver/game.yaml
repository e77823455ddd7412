# An outside solver for the salesman's program. After make:
#   go run ./examples/salesman solve examples/salesman/cities --game examples/salesman/solver
name: salesman
solvers:
  - name: annealer
    command: >
      ./anneal {problem} {parent} {seed} {milliseconds} {from} {to}
      {heat} {cold} {shape} {neighbours} {shifts} {segment} {turn} {first}
    memory: 256MB
    parameters:
      # The first and the last temperature, in mean distances to the nearest city.
      heat: {default: 0.4, min: 0.01, max: 100, log: true}
      cold: {default: 0.03, min: 0.001, max: 1, log: true}
      shape: {default: geometric, choices: [geometric, linear]}
      neighbours: {default: 8, min: 2, max: 40, log: true}
      # The share of the changes that shift a segment, its greatest length, and whether it may turn round.
      shifts: {default: 0.5, min: 0, max: 1}
      segment: {default: 3, min: 1, max: 30, log: true}
      turn: {default: true}
      first: {default: nearest, choices: [nearest, random, listed]}
