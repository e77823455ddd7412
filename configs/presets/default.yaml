# The settings that hold with no config file, as one side of a comparison:
#
#   evofarm compare default mine.yaml PATH...
#
# evofarm config prints them all.

strategy: auto
