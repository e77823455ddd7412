name: mygame
direction: maximise
problems: "*.board"
answer_ending: .moves
module: mygame.wasm
