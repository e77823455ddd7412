name: mygame

# REPLACE: maximise or minimise, the names of problem files, and the ending of answer files.
direction: maximise
problems: "*.board"
answer_ending: .moves

# No shell reads a command. A file that it names travels with it.
judge: ./judge {problem} {answer}

solvers:
  # The farm leads this one through coolings, in many short runs, and tunes its parameters.
  - name: annealer
    command: >
      ./annealer problem={problem} answer={answer} checkpoint={checkpoint}
      seed={seed} milliseconds={milliseconds} parent={parent} from={from} to={to}
      heat={heat} tail={tail} spare={spare}
    time: 10s      # the longest run
    memory: 512MB
    # REPLACE: tail and spare, here and in the command. Only SameGame needs them.
    parameters:
      heat: {default: 10, min: 0.1, max: 1000, log: true}
      tail: {default: 60, min: 5, max: 500, log: true}   # whole numbers, since none has a decimal point
      spare: {default: true}                             # a switch: the solver gets 1 or 0
