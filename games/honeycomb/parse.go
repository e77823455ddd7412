package honeycomb

import (
	"bytes"
	"math"
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/gamekit/jsonfield"
)

// The rules set no limits. These are far beyond the contest's problems.
const (
	longestSide = 1000
	mostUnits   = 1 << 15
	mostMembers = 1000
	mostSeeds   = 1000
	longestGame = 100_000
	largestID   = 1 << 53
)

// Recognise looks for the names of fields, so that it takes broken JSON too.
func (game) Recognise(file games.File) bool {
	text := games.PlainText(file.Data)
	found := 0
	for _, name := range []string{`"sourceSeeds"`, `"sourceLength"`, `"pivot"`, `"members"`, `"filled"`, `"units"`} {
		if bytes.Contains(text, []byte(name)) {
			found++
		}
	}
	return found >= 2 && bytes.HasPrefix(bytes.TrimSpace(text), []byte("{"))
}

func parsePuzzle(data []byte) (*puzzle, error) {
	document := jsonfield.Read(data)
	top := document.Object()
	p := &puzzle{
		id:     top("id").Whole(-largestID, largestID),
		width:  int(top("width").Whole(1, longestSide)),
		height: int(top("height").Whole(1, longestSide)),
		length: int(top("sourceLength").Whole(0, longestGame)),
	}
	for _, filled := range top("filled").List(0, longestSide*longestSide) {
		p.filled = append(p.filled, readCell(filled, cell{}, cell{p.width - 1, p.height - 1}))
	}
	for _, u := range top("units").List(1, mostUnits) {
		p.units = append(p.units, readUnit(u))
	}
	for _, seed := range top("sourceSeeds").List(1, mostSeeds) {
		p.seeds = append(p.seeds, uint32(seed.Whole(0, math.MaxUint32)))
	}
	return p, document.Err()
}

func readUnit(f jsonfield.Field) (u unit) {
	fields := f.Object()
	least := cell{-longestSide, -longestSide}
	most := cell{longestSide, longestSide}
	for _, member := range fields("members").List(1, mostMembers) {
		// The members are a set.
		if c := readCell(member, least, most); !slices.Contains(u.members, c) {
			u.members = append(u.members, c)
		}
	}
	u.pivot = readCell(fields("pivot"), least, most)
	return u
}

func readCell(f jsonfield.Field, least, most cell) cell {
	fields := f.Object()
	return cell{int(fields("x").Whole(int64(least.x), int64(most.x))), int(fields("y").Whole(int64(least.y), int64(most.y)))}
}
