package lifter

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/gametest"
	"github.com/evofarm/evofarm/internal/testenv"
)

const examples = "../../examples/lifter/"

// mapsIn reads the maps of a folder, under names that do not show that they are maps.
func mapsIn(t *testing.T, folder string) (files []games.File) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(folder, "*.map"))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		files = append(files, games.File{Name: filepath.Base(path) + ".copy", Data: []byte(readFile(t, path))})
	}
	return files
}

func TestContractOnTheExamples(t *testing.T) {
	testenv.Slow(t)
	gametest.Run(t, New(), mapsIn(t, examples)...)
}

func TestContractOnTheContestMaps(t *testing.T) {
	testenv.Slow(t)
	gametest.Run(t, New(), mapsIn(t, testenv.Shared(t, "games", "lifter", "maps"))...)
}

func TestLargeContestMapsAreRecognisedAndLoad(t *testing.T) {
	files := mapsIn(t, testenv.Shared(t, "games", "lifter", "maps-large"))
	if len(files) == 0 {
		t.Fatal("no maps")
	}
	for _, file := range files {
		if warnings := load(t, string(file.Data)).Warnings(); !New().Recognise(file) || warnings != nil {
			t.Errorf("%s is not recognised, or gives the warnings %q", file.Name, warnings)
		}
	}
}

func TestEveryExampleCanBeWon(t *testing.T) {
	wins := map[string]string{
		"quarry":  "DDRLDDDRRURUUURRWDDDDDLRRRRURRDRRURUUUDLLLDUULRUURRRDDDDDDR",
		"cistern": "RRRDRRURRRDDDDDDDLLULLLDLLUUUUULLDDDDDLLLLLUUDLRUURLLUUUURRDRRURRRRRRDDDDRLUUUULLU",
		"vaults":  "DDDDRRLLUURRURRDRRUURRRDRLDLLLUURRRRRRDDDDRRURRURRLLDDRRRRLLRDDLRRDDD",
		"geodes":  "RRRDRRURRRDRLWRDRRDRRDDLLLLLLDRLLLULLLRDLUUULLRRRRUDDRRRRUULRURRURLDDDRRRRUUULLDDRDDDRDDR",
		"thicket": `RRRLDDRRRRRRUURLLLDDLLUULLLLDDDDUURLDDRDDLRRULULUUUURRRRDDDDDDUURRDRRURRRDRSRRSRDUSULSUURLUURRLL
			DDDDLDLLULLLDDRLUURRRDRRDRRRR`,
		"expedition": `RRDRRURRRDDLRRRDDLLLLLLRUDRRRDDDDDLRDDDURRDRRRRLLLLLLLLLUULDRDLLLLURRRUUUULUUULLUDRRRRRRUURRRRRURRR
			DDDLUUUDDDLLSDSDRSRRDDLLLUDLLRRRRRURRDDDLLLLRRRDDRRRRUURLLLDURRRRUUULULLRRRUUUUUUDDDLLULULULLDLLLLDLLLLL
			DDLLLLDDLLDDDDRRDDRRUURRRRRRRRRRRRRRUURRRUUUURRRRRRRDDLLLLDDDRLLDURRDRRDRRRRDDDRRULLSLLDLRURRRRRUUDD
			LLLLLLRRRDRRRR`,
	}
	for _, file := range mapsIn(t, examples) {
		name, _, _ := strings.Cut(file.Name, ".")
		p := load(t, string(file.Data))
		if j := judged(t, p.mine, wins[name]); j.outcome != won || p.Warnings() != nil {
			t.Errorf("%s: the route ends %s; the warnings are %q", name, j.outcome, p.Warnings())
		}
	}
}
