name: mygame
direction: maximise
problems: "*.board"
answer_ending: .moves

# Every command sees these. A change to one is a change of rules.
assets: [rules.py]

# No shell reads a command. A file that it names travels with it.
judge: python3 judge.py {problem} {answer}

solvers:
  # With no placeholders, the problem is standard input and the answer is standard output.
  - name: greedy
    command: python3 greedy.py

  - name: sampler
    command: >
      python3 sampler.py {problem} {answer}
      --seed={seed} --seconds={seconds} --start={start} --checkpoint={checkpoint}
    time: 2s
    memory: 512MB
