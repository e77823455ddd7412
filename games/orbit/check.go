package orbit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

func (rec *recording) Check(ctx context.Context) (notes []string, err error) {
	h := rec.header
	b := newBattle(rec.space, 0, math.MaxInt, rec.states[0])
	if h.MaxTicks != nil {
		b.lastTick = int(*h.MaxTicks)
	}
	if h.Kind == kindDuel {
		if err := rec.checkStart(); err != nil {
			return nil, fmt.Errorf("tick 0: %w", err)
		}
	}
	for _, recorded := range rec.states[1:] {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if h.Kind == kindDuel && b.over() {
			return nil, fmt.Errorf("tick %d: the recording goes on, but by the rules the game ended at tick %d", b.tick+1, b.tick)
		}
		firstChild := b.nextID
		b.advance(commandsOf(recorded))
		b.renumber(firstChild, recorded)
		if err := compareStates(recorded, b.ships); err != nil {
			return nil, fmt.Errorf("tick %d: %w", b.tick, err)
		}
	}
	if notes, err = rec.checkEnd(b); err != nil {
		return nil, fmt.Errorf("tick %d: %w", b.tick, err)
	}
	return notes, nil
}

func difference(field, recorded, simulated string) error {
	return fmt.Errorf("%s is %s in the recording, but %s by the rules", field, recorded, simulated)
}

// checkStart rebuilds a duel's start from the recorded designs, limits and starting
// cell, and compares the result with the recording.
func (rec *recording) checkStart() error {
	ships := rec.states[0]
	if len(ships) == 0 && len(rec.header.Forfeits) > 0 {
		return nil
	}
	if len(ships) != 2 {
		return difference("the number of ships", strconv.Itoa(len(ships)), "2")
	}
	var entries [2]entry
	for i, r := range [...]role{defender, attacker} {
		s := ships[i]
		if err := checkDesign(s.stats, r); err != nil {
			return fmt.Errorf("ship %d: stats: %w", s.id, err)
		}
		entries[r] = entry{s.stats, limitsFor()}
		bonus := limitsFor(heatKey, thrustKey)
		if s.heatCap == bonus.heatCap {
			entries[r].heatCap = s.heatCap
		}
		if s.maxThrust == bonus.maxThrust {
			entries[r].maxThrust = s.maxThrust
		}
	}
	cell := ships[0].pos
	if cell.norm() != startRadius {
		return difference("ship 0: the distance of pos", strconv.Itoa(cell.norm()), strconv.Itoa(startRadius))
	}
	if rec.space != duelSpace {
		return fmt.Errorf("planet: a duel's has the radius %d, and is safe to %d", planetRadius, safeRadius)
	}
	return compareStates(ships, newDuel(cell, entries, 0).ships)
}

func (rec *recording) checkEnd(b *battle) (notes []string, err error) {
	h := rec.header
	switch {
	case int(*h.LastTick) != b.tick:
		return nil, fmt.Errorf("the recording ends here, but its last_tick is %d", *h.LastTick)
	case h.Kind != kindDuel:
		return []string{"a tutorial has its own start and ways to win, which are taken as recorded"}, nil
	case len(h.Forfeits) > 0:
		return []string{"the forfeit is taken as recorded"}, h.checkForfeit(b)
	case h.Finished && !b.over() && h.MaxTicks == nil:
		notes = []string{fmt.Sprintf("max_ticks is not recorded, and is taken to be %d", b.tick)}
	case h.Finished != b.over():
		return nil, difference("finished", strconv.FormatBool(h.Finished), strconv.FormatBool(b.over()))
	case !h.Finished && h.Winner != nil:
		return nil, difference("winner", *h.Winner, "open")
	case !h.Finished:
		return []string{"the recording stops before the game's end"}, nil
	}
	if h.Winner != nil && *h.Winner != b.winner().String() {
		return nil, difference("winner", *h.Winner, b.winner().String())
	}
	return notes, nil
}

// checkForfeit checks the consequences of a forfeit. The cause of a forfeit cannot be
// checked.
func (h headerJSON) checkForfeit(b *battle) error {
	const nobody = "null"
	recorded := nobody
	expected := nobody
	if h.Winner != nil {
		recorded = *h.Winner
	}
	for _, name := range roleNames {
		if _, forfeited := h.Forfeits[name]; !forfeited {
			expected = name
		}
	}
	switch {
	case b.over() && len(b.ships) > 0:
		return errors.New("the recording has a forfeit, but by the rules the game was over")
	case !h.Finished:
		return difference("finished", "false", "true")
	case recorded != expected:
		return difference("winner", recorded, expected)
	}
	return nil
}

// commandsOf returns the commands that led to a state.
func commandsOf(ships []ship) (commands [2][]command) {
	for _, s := range ships {
		for _, c := range [...]command{
			{op: opThrust, ship: s.id, vec: s.done.thrust},
			{op: opSplit, ship: s.id, child: s.done.child},
			{op: opDetonate, ship: s.id},
			{op: opShoot, ship: s.id, vec: s.done.shot.target, power: s.done.shot.power},
		} {
			if s.done.has(c.op) {
				commands[s.role] = append(commands[s.role], c)
			}
		}
	}
	return commands
}

// renumber gives this tick's children their recorded ids, if some order of the splits
// would produce these ids. A recording does not store that order, and the order affects
// only the ids.
func (b *battle) renumber(firstChild int, recorded []ship) {
	firstDefender := firstChild
	for _, s := range b.ships {
		if s.role == attacker && s.done.has(opSplit) {
			firstDefender++
		}
	}
	firstChildIndex, _ := indexOf(b.ships, firstChild)
	if len(recorded) != len(b.ships) {
		return
	}
	unmatched := slices.Clone(b.ships[firstChildIndex:])
	for _, child := range recorded[firstChildIndex:] {
		match := slices.IndexFunc(unmatched, func(s ship) bool { s.id = child.id; return s == child })
		if match < 0 || child.id < firstChild || child.id >= b.nextID || (child.id < firstDefender) != (child.role == attacker) {
			return
		}
		unmatched = slices.Delete(unmatched, match, match+1)
	}
	copy(b.ships[firstChildIndex:], recorded[firstChildIndex:])
}

func compareStates(recorded, simulated []ship) error {
	for i := range max(len(recorded), len(simulated)) {
		switch {
		case i == len(simulated) || i < len(recorded) && recorded[i].id < simulated[i].id:
			return difference(fmt.Sprint("ship ", recorded[i].id), "listed", "absent")
		case i == len(recorded) || simulated[i].id < recorded[i].id:
			return difference(fmt.Sprint("ship ", simulated[i].id), "absent", "listed")
		case recorded[i] != simulated[i]:
			return fmt.Errorf("ship %d: %w", recorded[i].id, compareShips(&recorded[i], &simulated[i]))
		}
	}
	return nil
}

// compareShips describes how two unequal ships differ. It compares commands first,
// because they cause the other differences.
func compareShips(recorded, simulated *ship) error {
	fields := func(s *ship) [][2]string {
		return [][2]string{
			{"role", s.role.String()},
			{"cmds", strings.TrimSpace(string(encodeLine(s.done.wire())))},
			{"pos", "[" + s.pos.String() + "]"},
			{"vel", "[" + s.vel.String() + "]"},
			{"stats", "[" + s.commaSeparated() + "]"},
			{"heat", strconv.Itoa(s.heat)},
			{"heat_cap", strconv.Itoa(s.heatCap)},
			{"max_thrust", strconv.Itoa(s.maxThrust)},
		}
	}
	expected := fields(simulated)
	for i, field := range fields(recorded) {
		if field != expected[i] {
			return difference(field[0], field[1], expected[i][1])
		}
	}
	return errors.New("it is not as the rules give it")
}
