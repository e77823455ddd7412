package honeycomb

import (
	"cmp"
	"slices"
)

// This is the greedy solver of the team Replete With Abstract Joy, as a baseline. The
// solver does not rate phrases. It spells them because each phrase is one search step,
// tried before the single commands.

const maxRepleteStepLength = 15

// A repleteNode is a pose of the falling unit, with the commands and the poses that led
// there.
type repleteNode struct {
	at       pose
	commands string
	// visited has only the poses of the present row.
	visited []pose
}

// repleteCommands searches breadth first, and takes the first of the best locks.
func (s *state) repleteCommands() string {
	steps := slices.DeleteFunc(slices.Clone(s.sim.phrases), func(phrase string) bool { return len(phrase) > maxRepleteStepLength })
	slices.SortStableFunc(steps, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, filler := range s.sim.matcher.words[:fillers] {
		steps = append(steps, filler.text)
	}

	var best repleteNode
	var bestRank [2]int64
	seen := map[pose]bool{s.falling: true}
	rated := map[pose]bool{}
	for queue := []repleteNode{{at: s.falling, visited: []pose{s.falling}}}; len(queue) > 0; queue = queue[1:] {
		for _, step := range steps {
			switch next, locks, legal := s.repleteStep(queue[0], step); {
			case !legal:
			case !locks && !seen[next.at]:
				seen[next.at] = true
				queue = append(queue, next)
			case locks && !rated[next.at]:
				rated[next.at] = true
				if rank := s.repleteRank(next.at); best.commands == "" || slices.Compare(rank[:], bestRank[:]) > 0 {
					best = next
					bestRank = rank
				}
			}
		}
	}
	return best.commands
}

// repleteStep plays the characters of step, and stops early if the unit locks.
func (s *state) repleteStep(from repleteNode, step string) (to repleteNode, locks, legal bool) {
	to = repleteNode{at: from.at, visited: slices.Clip(from.visited)}
	for i := range len(step) {
		next := to.at.after(commandOf[step[i]], s.shape().period)
		switch {
		case !s.fits(next):
			to.commands = from.commands + step[:i+1]
			return to, true, true
		case slices.Contains(to.visited, next) || next.y == s.falling.y && s.visited[next.rotation].has(next.x):
			return to, false, false
		case next.y != to.at.y:
			to.visited = nil
		}
		to.at = next
		to.visited = append(to.visited, next)
	}
	to.commands = from.commands + step
	return to, false, true
}

// repleteRank returns a lock's move score and a tie-break. The tie-break rewards low
// cells, contact with full cells and walls, and fewer runs of empty cells.
func (s *state) repleteRank(at pose) [2]int64 {
	members := s.shape().members(at)
	rows := slices.Clone(s.rows)
	for _, member := range members {
		rows[at.y+member.y] = rows[at.y+member.y].or(column(at.x + member.x))
	}
	tieBreak := s.sim.emptyRuns(s.rows) - s.sim.emptyRuns(rows)
	for _, member := range members {
		here := cell{at.x + member.x, at.y + member.y}
		tieBreak += here.y
		for way, side := (axial{1, 0}), 0; side < maxRotations; way, side = way.clockwise(), side+1 {
			if c := here.axial().plus(way).cell(); c.y >= len(rows) || c.y >= 0 && !s.sim.inside.without(rows[c.y]).has(c.x) {
				tieBreak++
			}
		}
	}
	return [2]int64{lockPoints(len(members), s.sim.clearRows(rows), s.lastCleared), int64(tieBreak)}
}

func (t *tables) emptyRuns(rows []mask) (runs int) {
	for _, row := range rows {
		empty := t.inside.without(row)
		runs += empty.without(empty.east()).count()
	}
	return runs
}
