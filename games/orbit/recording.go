package orbit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A recording is a header, and the ships after each tick from 0 on.
type recording struct {
	header headerJSON
	space  space
	states [][]ship
	// extent is how far from the origin the frames reach.
	extent int
}

func (game) RecogniseRecording(file games.File) bool {
	const enough = 4096
	head := games.PlainText(file.Data[:min(len(file.Data), enough)])
	has := func(key string) bool { return bytes.Contains(head, []byte(`"`+key+`"`)) }
	return has("last_tick") || bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) && has("tick") && has("ships")
}

func (game) ReadRecording(ctx context.Context, file games.File) (games.Recording, error) {
	var rec *recording
	for i, line := range bytes.Split(games.PlainText(file.Data), []byte("\n")) {
		err := ctx.Err()
		switch {
		case err != nil:
			return nil, err
		case len(bytes.TrimSpace(line)) == 0:
		case rec == nil:
			rec, err = readHeader(line)
		default:
			err = rec.readState(line)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	if rec == nil || len(rec.states) == 0 {
		return nil, errors.New("it ends before the line of tick 0")
	}
	rec.extent = rec.measure()
	return rec, nil
}

func readHeader(line []byte) (*recording, error) {
	header, err := decodeLine[headerJSON](line)
	if err != nil {
		return nil, err
	}
	var r reader
	if header.Kind != kindDuel && header.Kind != kindTutorial {
		r.fail("the header's kind must be %s or %s, not %.40q", kindDuel, kindTutorial, header.Kind)
	}
	r.count("last_tick", header.LastTick)
	if header.Winner != nil {
		r.role("winner", *header.Winner)
	}
	for name := range header.Forfeits {
		r.role("a key of forfeits", name)
	}
	rec := &recording{header: header, space: emptySpace}
	if planet := header.Planet; planet != nil {
		rec.space = space{r.count("planet.radius", planet.Radius), r.count("planet.safe", planet.Safe)}
	}
	return rec, r.err
}

func (rec *recording) readState(line []byte) error {
	state, err := decodeLine[stateJSON](line)
	if err != nil {
		return err
	}
	var r reader
	if tick := r.number("tick", state.Tick); tick != len(rec.states) {
		r.fail("tick is %d, but must be %d", tick, len(rec.states))
	}
	if state.Ships == nil {
		r.fail("ships is missing")
	}
	if r.err != nil {
		return r.err
	}
	ships := make([]ship, len(state.Ships))
	for i, given := range state.Ships {
		ships[i] = r.ship(given)
		if r.err != nil {
			return fmt.Errorf("ships[%d]: %w", i, r.err)
		}
	}
	sortByID(ships)
	for i := 1; i < len(ships); i++ {
		if ships[i].id == ships[i-1].id {
			return fmt.Errorf("two ships have the id %d", ships[i].id)
		}
	}
	rec.states = append(rec.states, ships)
	return nil
}

func sortByID(ships []ship) {
	slices.SortFunc(ships, func(a, b ship) int { return cmp.Compare(a.id, b.id) })
}

func (r *reader) ship(given shipJSON) ship {
	s := ship{
		id:     r.count("id", given.ID),
		role:   r.role("role", given.Role),
		body:   body{r.vec("pos", given.Pos), r.vec("vel", given.Vel)},
		stats:  r.stats("stats", given.Stats),
		heat:   r.count("heat", given.Heat),
		limits: limits{r.count("heat_cap", given.HeatCap), r.count("max_thrust", given.MaxThrust)},
	}
	if s.minStat() < 0 {
		r.fail("stats has a negative number")
	}
	for _, done := range given.Cmds {
		c := r.command(done)
		if s.done.has(c.op) {
			r.fail("cmds has %s twice", done.Op)
		}
		s.done.ops |= c.op
		switch c.op {
		case opThrust:
			s.done.thrust = c.vec
		case opSplit:
			s.done.child = c.child
		case opDetonate:
			s.done.blast = r.count("power", done.Power)
		case opShoot:
			s.done.shot = shot{c.vec, c.power, r.count("damage", done.Damage)}
		}
	}
	return s
}

func (rec *recording) Frames() int { return len(rec.states) }
