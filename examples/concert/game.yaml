name: concert
direction: maximise
problems: "*.json"
answer_ending: .placements
module: concert.wasm
