# The strategies and the scheduler of the default config, but each strategy has a
# population of its own and never builds on another's members. It is here to
# show what sharing is worth:
#
#   evofarm compare default apart PATH...

strategy: auto

population:
  shared: false
