name: concert
direction: maximise
points: raw
problems: "*.json"
answer_ending: .placements
module: concert.wasm
