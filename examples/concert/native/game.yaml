# The same game, with a native solver beside the module. Build both with: make native
name: concert
direction: maximise
points: raw
problems: "*.json"
answer_ending: .placements
module: concert.wasm

solvers:
  - name: annealer
    command: ./anneal {problem} {parent} {seed} {milliseconds} {from} {to} {heat} {cooling} {swaps} {sections} {joins} {seats} {mate} {grafts}
    memory: 1GB
    parameters:
      heat: {default: 10, min: 0.01, max: 10000, log: true}     # in thousandths of what a musician scores
      cooling: {default: 100, min: 1.5, max: 10000, log: true}  # the first temperature, divided by the last
      # How often each kind of change is tried, for one nudge.
      swaps: {default: 3, min: 0.03, max: 300, log: true}
      sections: {default: 0.1, min: 0.001, max: 10, log: true}
      joins: {default: 3, min: 0.03, max: 300, log: true}
      seats: {default: 3, min: 0.03, max: 300, log: true}
      grafts: {default: 0.25, min: 0, max: 0.8}                 # the share of a run's time for crossover
