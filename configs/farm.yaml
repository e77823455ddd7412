# The settings of the farm in docker-compose.yml. A saved change acts within seconds.
# "evofarm config" prints every key.

games:
  lifter:
    # Extra copies that a state earns by meeting an event. More copies mean more
    # descendants. A fraction is the chance of one more copy.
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
