# randbot, the simpler bot of Jed Davis's entry to the ICFP 2012 contest.
# It picks a state from its bag, makes one weighted move, and writes the result
# over a random member of the bag. Nothing is replicated.
#
# Use it with: evofarm solve PATH... --config randbot

strategy: walk

walk:
  # States held at once, beside the start.
  bag_size: 100

games:
  lifter:
    # How likely each useful move is. The first line that fits counts.
    moves:
      # A step that undoes the last one, unless that one collected a lambda.
      reverse: 1
      # Waiting while rocks move.
      wait: 5
      # Shaving a beard.
      shave: 85
      # The same step as the last one.
      repeat: 35
      # Any other step.
      step: 10
