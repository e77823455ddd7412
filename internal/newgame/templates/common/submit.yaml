submit:
  # REPLACE: the address, and the pause that the contest asks for between two answers.
  command: python3 send.py http://127.0.0.1:8170 {name} {answer}
  interval: 1s
