# Replication weights
#
# The search takes a state of a game, and extends it with a few moves. Some moves
# cause an event, such as collecting an item. A state that met an event is
# replicated: the search goes on from it more often. The event's weight says how much more.
#
# A weight is from 0 to 1000, and 0 means no extra copies. Raise it if the event leads
# to good answers. Weights do not change scores, and do not steer your own solvers.
# The page docs/weights.md of the manual has an example.
#
# The farm in docker-compose.yml reads this file. A saved change acts within seconds.
# "evofarm config" prints all other settings.

games:
  lifter:
    replicate:
      # Collecting a lambda.
      lambda: 1
      # Collecting a razor.
      razor: 1
      # Pushing a higher-order rock.
      horock: 2
      # Jumping from a trampoline.
      jump: 5
      # Shaving a beard.
      shave: 3
      # Every move made with all lambdas collected.
      complete: 1
      # Pushing a plain rock.
      rock: 0

# Some problems can have weights of their own:
#
# problems:
#   - match: "quarry*"
#     games.lifter.replicate.rock: 0.5
