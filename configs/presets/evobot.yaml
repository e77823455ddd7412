# evobot, the bot that Jed Davis submitted to the ICFP 2012 contest.
# It picks a state from its bag and plays a chain of links, each a few weighted
# moves. After a link the state goes into the bag once, plus once for each unit
# of replication weight that the link met.
#
# Use it with: evofarm solve PATH... --config evobot

strategy: evolve

evolve:
  # States held at once, beside the start.
  bag_size: 100
  # A chain has from 1 to this many links.
  chain_length: 3
  # A link has from 1 to this many moves.
  link_length: 5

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
      # Multiplies the weight of a step onto a lambda or a razor.
      pickup: 9

    # Extra copies for each event.
    replicate:
      # Collecting a lambda.
      lambda: 1
      # Collecting a razor.
      razor: 1
      # Pushing a higher-order rock.
      horock: 2
      # Jumping from a trampoline.
      jump: 5
      # Shaving.
      shave: 3
      # Every move made with all lambdas collected.
      complete: 1
      # Pushing a plain rock. The author tried a bonus here and dropped it.
      rock: 0
