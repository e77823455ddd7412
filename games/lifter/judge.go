package lifter

import (
	"context"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// Judge plays a route. No route is invalid, because the rules discard unknown
// characters.
func (p *problem) Judge(ctx context.Context, answer []byte) (games.Verdict, error) {
	commands, warnings := readRoute(answer)
	j := newJudge(p.mine)
	if err := j.play(ctx, commands); err != nil {
		return games.Verdict{}, err
	}
	return games.Verdict{Score: j.score(), Outcome: j.outcome.String(), Warnings: warnings}, nil
}

// A judge follows the rules as they are written, with one optimisation: after visiting
// a rock or a beard, the judge skips that cell until a neighbouring cell changes.
type judge struct {
	mine      *mine
	cells     []cell
	robot     place
	turn      int
	collected int
	razors    int
	wet       int
	liftOpen  bool
	outcome   outcome

	// Rocks are visited on the next turn, beards when they next grow.
	rocks, beards placeQueue
	visits        []place
	// writes are applied at the end of an update, because an update must read only the old
	// grid.
	writes []write
}

type write struct {
	at   place
	cell cell
}

func newJudge(m *mine) *judge {
	j := &judge{mine: m, cells: slices.Clone(m.cells), robot: m.robot, razors: m.razors}
	j.rocks.listed = make([]bool, len(m.cells))
	j.beards.listed = make([]bool, len(m.cells))
	for at := range j.cells {
		j.schedule(place(at))
	}
	return j
}

func (j *judge) play(ctx context.Context, commands []byte) error {
	for _, command := range commands[:min(len(commands), j.mine.maxTurns())] {
		if err := ctx.Err(); err != nil {
			return err
		}
		j.playTurn(command)
		if j.outcome != playing {
			return nil
		}
	}
	j.outcome = aborted
	return nil
}

func (j *judge) score() int64 {
	perLambda := map[outcome]int{won: 75, aborted: 50, crushed: 25, drowned: 25}
	return int64(perLambda[j.outcome]*j.collected - j.turn)
}

func (j *judge) playTurn(command byte) {
	j.turn++
	switch command {
	case 'L':
		j.step(-1)
	case 'R':
		j.step(1)
	case 'U':
		j.step(j.mine.up)
	case 'D':
		j.step(-j.mine.up)
	case 'S':
		j.shave()
	}
	if j.outcome == playing {
		j.update()
	}
	if j.outcome == playing {
		j.checkWater()
	}
}

func (j *judge) step(direction place) {
	to := j.robot + direction
	sideways := direction == 1 || direction == -1
	switch c := j.cells[to]; {
	case c == empty, c == earth:
	case c == lambda:
		j.collected++
	case c == razor:
		j.razors++
	case c == lift && j.liftOpen:
		j.outcome = won
	case c.isRock() && sideways && j.cells[to+direction] == empty:
		j.put(to+direction, c)
	case c.isTrampoline():
		for _, trampoline := range j.mine.jumps[c].trampolines {
			j.put(trampoline, empty)
		}
		to = j.mine.jumps[c].target
	default:
		return
	}
	j.put(j.robot, empty)
	j.put(to, robot)
	j.robot = to
}

func (j *judge) shave() {
	if j.razors == 0 {
		return
	}
	j.razors--
	for _, offset := range j.mine.around() {
		if j.cells[j.robot+offset] == beard {
			j.put(j.robot+offset, empty)
		}
	}
}

func (j *judge) update() {
	growing := j.mine.growth > 0 && j.turn%j.mine.growth == 0
	j.visits = j.rocks.drain(j.visits[:0])
	if growing {
		j.visits = j.beards.drain(j.visits)
	}
	slices.Sort(j.visits)
	j.writes = j.writes[:0]
	for _, at := range j.visits {
		switch c := j.cells[at]; {
		case c.isRock():
			j.visitRock(at)
		case c == beard && growing:
			j.visitBeard(at)
		}
	}
	for _, w := range j.writes {
		j.put(w.at, w.cell)
	}
	j.liftOpen = j.collected == j.mine.lambdas
}

func (j *judge) visitRock(at place) {
	below := at - j.mine.up
	support := j.cells[below]
	var to place
	switch {
	case support == empty:
		to = below
	case (support.isRock() || support == lambda) && j.cells[at+1] == empty && j.cells[below+1] == empty:
		to = below + 1
	case support.isRock() && j.cells[at-1] == empty && j.cells[below-1] == empty:
		to = below - 1
	default:
		return
	}
	becomes := j.cells[at]
	if becomes == horock && j.cells[to-j.mine.up] != empty {
		becomes = lambda
	}
	j.writes = append(j.writes, write{at, empty}, write{to, becomes})
	if to == j.robot+j.mine.up {
		j.outcome = crushed
	}
}

func (j *judge) visitBeard(at place) {
	for _, offset := range j.mine.around() {
		if j.cells[at+offset] == empty {
			j.writes = append(j.writes, write{at + offset, beard})
		}
	}
}

func (j *judge) checkWater() {
	level := j.mine.water
	if j.mine.flooding > 0 {
		level += (j.turn - 1) / j.mine.flooding
	}
	if row := int(j.robot / j.mine.up); row > level {
		j.wet = 0
		return
	}
	j.wet++
	if j.wet > j.mine.waterproof {
		j.outcome = drowned
	}
}

// put changes a cell, and schedules a visit to the cell and its neighbours.
func (j *judge) put(at place, c cell) {
	if j.cells[at] == c {
		return
	}
	j.cells[at] = c
	j.schedule(at)
	for _, offset := range j.mine.around() {
		j.schedule(at + offset)
	}
}

func (j *judge) schedule(at place) {
	switch c := j.cells[at]; {
	case c.isRock():
		j.rocks.add(at)
	case c == beard:
		j.beards.add(at)
	}
}

// A placeQueue lists places without duplicates.
type placeQueue struct {
	places []place
	listed []bool
}

func (a *placeQueue) add(at place) {
	if !a.listed[at] {
		a.places = append(a.places, at)
		a.listed[at] = true
	}
}

// drain moves the places to the end of buffer.
func (a *placeQueue) drain(buffer []place) []place {
	for _, at := range a.places {
		a.listed[at] = false
	}
	buffer = append(buffer, a.places...)
	a.places = a.places[:0]
	return buffer
}
