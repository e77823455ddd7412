package honeycomb

import (
	"bytes"
	"math"
	"slices"

	"github.com/evofarm/evofarm/games"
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
	text, found := games.PlainText(file.Data), 0
	for _, name := range []string{`"sourceSeeds"`, `"sourceLength"`, `"pivot"`, `"members"`, `"filled"`, `"units"`} {
		if bytes.Contains(text, []byte(name)) {
			found++
		}
	}
	return found >= 2 && bytes.HasPrefix(bytes.TrimSpace(text), []byte("{"))
}

func parsePuzzle(data []byte) (*puzzle, error) {
	document := readDocument(data)
	top := document.object()
	p := &puzzle{
		id:     top("id").whole(-largestID, largestID),
		width:  int(top("width").whole(1, longestSide)),
		height: int(top("height").whole(1, longestSide)),
		length: int(top("sourceLength").whole(0, longestGame)),
	}
	for _, filled := range top("filled").list(0, longestSide*longestSide) {
		p.filled = append(p.filled, readCell(filled, cell{}, cell{p.width - 1, p.height - 1}))
	}
	for _, u := range top("units").list(1, mostUnits) {
		p.units = append(p.units, readUnit(u))
	}
	for _, seed := range top("sourceSeeds").list(1, mostSeeds) {
		p.seeds = append(p.seeds, uint32(seed.whole(0, math.MaxUint32)))
	}
	return p, *document.fault
}

func readUnit(f field) (u unit) {
	fields, least, most := f.object(), cell{-longestSide, -longestSide}, cell{longestSide, longestSide}
	for _, member := range fields("members").list(1, mostMembers) {
		// The members are a set.
		if c := readCell(member, least, most); !slices.Contains(u.members, c) {
			u.members = append(u.members, c)
		}
	}
	u.pivot = readCell(fields("pivot"), least, most)
	return u
}

func readCell(f field, least, most cell) cell {
	fields := f.object()
	return cell{int(fields("x").whole(int64(least.x), int64(most.x))), int(fields("y").whole(int64(least.y), int64(most.y)))}
}
