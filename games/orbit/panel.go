package orbit

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/games"
)

func facts(tick int, ships []ship) []games.Fact {
	living := countLiving(ships)
	return []games.Fact{
		{Label: "tick", Value: strconv.Itoa(tick)},
		{Label: "attackers", Value: strconv.Itoa(living[attacker])},
		{Label: "defenders", Value: strconv.Itoa(living[defender])},
	}
}

// panel lists attackers first, because many defenders would push them off the screen.
func panel(ships []ship) [][]string {
	rows := [][]string{{"ship", "fuel", "laser", "cool", "cores", "heat", "commands", "position", "velocity"}}
	for r, mark := range [...]string{attacker: "■ ", defender: "● "} {
		for i := range ships {
			if s := &ships[i]; s.role == role(r) {
				rows = append(rows, []string{
					mark + strconv.Itoa(s.id),
					strconv.Itoa(s.fuel), strconv.Itoa(s.laser), strconv.Itoa(s.cooling), strconv.Itoa(s.cores),
					fmt.Sprintf("%d/%d", s.heat, s.heatCap), s.describeActions(), s.pos.String(), s.vel.String(),
				})
			}
		}
	}
	return rows
}

// describeActions says what a ship did in the latest tick.
func (s *ship) describeActions() string {
	var parts []string
	if s.done.has(opThrust) {
		parts = append(parts, "thrust "+s.done.thrust.String())
	}
	if s.done.has(opSplit) {
		parts = append(parts, "split "+s.done.child.commaSeparated())
	}
	if s.done.has(opDetonate) {
		parts = append(parts, fmt.Sprint("detonate ", s.done.blast))
	}
	if s.done.has(opShoot) {
		parts = append(parts, fmt.Sprintf("shoot %d→%d", s.done.shot.power, s.done.shot.damage))
	}
	if !s.alive() {
		parts = append(parts, "dead")
	}
	return strings.Join(parts, "; ")
}
