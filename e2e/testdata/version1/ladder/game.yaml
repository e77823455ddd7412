name: ladder
direction: maximise
problems: "*.rungs"
answer_ending: .climb
assets: [factor]
module: ladder.wasm
solvers: [{name: timid, command: printf 22}]
