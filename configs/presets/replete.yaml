# The greedy solver that the team Replete With Abstract Joy submitted to the
# ICFP 2015 contest. It places one unit at a time, by move score and then by
# depth, contact and row runs. Phrases are single steps of its search.
#
# Use it with: evofarm solve PATH... --config replete

strategy: beam

games:
  honeycomb:
    moves:
      # The solver's own placement is the only choice, so there is one game to play.
      replete: 1
