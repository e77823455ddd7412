name: mygame

# REPLACE: maximise or minimise, the names of problem files, and the ending of answer files.
direction: maximise
problems: "*.board"
answer_ending: .moves

module: mygame.wasm
