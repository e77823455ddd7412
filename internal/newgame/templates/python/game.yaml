name: mygame

# REPLACE: maximise or minimise, the names of problem files, and the ending of answer files.
direction: maximise
problems: "*.board"
answer_ending: .moves

# List each file that a command imports or opens. A change to one is a change of rules.
assets: [rules.py]

# No shell reads a command. A file that it names travels with it.
judge: python3 judge.py {problem} {answer}

solvers:
  # With no placeholders, the problem is standard input and the answer is standard output.
  - name: greedy
    command: python3 greedy.py

  # The farm leads this one through coolings, in many short runs, and tunes its parameters.
  - name: annealer
    command: >
      python3 annealer.py {problem} {answer} --checkpoint={checkpoint}
      --seed={seed} --milliseconds={milliseconds} --parent={parent} --from={from} --to={to}
      --heat={heat} --tail={tail} --spare={spare}
    time: 10s      # the longest run
    memory: 512MB
    # REPLACE: tail and spare, here and in the command. Only SameGame needs them.
    parameters:
      heat: {default: 10, min: 0.1, max: 1000, log: true}
      tail: {default: 60, min: 5, max: 500, log: true}   # whole numbers, since none has a decimal point
      spare: {default: commonest, choices: [commonest, none]}
