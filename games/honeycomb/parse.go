package honeycomb

import (
	"bytes"
	"math"
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/gamekit/jsonfield"
)

// The rules set no limits. These limits are far above the sizes of the contest's
// problems.
const (
	maxSide         = 1000
	maxUnits        = 1 << 15
	maxMembers      = 1000
	maxSeeds        = 1000
	maxSourceLength = 100_000
	maxID           = 1 << 53
)

// Recognise only looks for field names, so that broken JSON is recognised and gets an
// error message.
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

func parseProblemFile(data []byte) (*problemFile, error) {
	document := jsonfield.Read(data)
	top := document.Object()
	p := &problemFile{
		id:     top("id").Whole(-maxID, maxID),
		width:  int(top("width").Whole(1, maxSide)),
		height: int(top("height").Whole(1, maxSide)),
		length: int(top("sourceLength").Whole(0, maxSourceLength)),
	}
	for _, filled := range top("filled").List(0, maxSide*maxSide) {
		p.filled = append(p.filled, readCell(filled, cell{}, cell{p.width - 1, p.height - 1}))
	}
	for _, u := range top("units").List(1, maxUnits) {
		p.units = append(p.units, readUnit(u))
	}
	for _, seed := range top("sourceSeeds").List(1, maxSeeds) {
		p.seeds = append(p.seeds, uint32(seed.Whole(0, math.MaxUint32)))
	}
	return p, document.Err()
}

func readUnit(f jsonfield.Field) (u unit) {
	fields := f.Object()
	lowest := cell{-maxSide, -maxSide}
	highest := cell{maxSide, maxSide}
	for _, member := range fields("members").List(1, maxMembers) {
		// The members are a set.
		if c := readCell(member, lowest, highest); !slices.Contains(u.members, c) {
			u.members = append(u.members, c)
		}
	}
	u.pivot = readCell(fields("pivot"), lowest, highest)
	return u
}

func readCell(f jsonfield.Field, lowest, highest cell) cell {
	fields := f.Object()
	return cell{int(fields("x").Whole(int64(lowest.x), int64(highest.x))), int(fields("y").Whole(int64(lowest.y), int64(highest.y)))}
}
