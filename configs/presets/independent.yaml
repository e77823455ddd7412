# The search of the default config, but each slot searches by itself: no member,
# annealer or policy passes from one slot to another. It is here to show what
# the exchange is worth:
#
#   evofarm compare default independent PATH... --threads 16

strategy: auto

population:
  exchange: false
