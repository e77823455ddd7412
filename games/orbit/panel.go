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

// panel lists attackers first, since a swarm would push them out of sight.
func panel(ships []ship) [][]string {
	rows := [][]string{{"ship", "fuel", "laser", "cool", "cores", "heat", "commands", "position", "velocity"}}
	for r, mark := range [...]string{attacker: "■ ", defender: "● "} {
		for i := range ships {
			if s := &ships[i]; s.role == role(r) {
				rows = append(rows, []string{
					mark + strconv.Itoa(s.id),
					strconv.Itoa(s.fuel), strconv.Itoa(s.laser), strconv.Itoa(s.cooling), strconv.Itoa(s.cores),
					fmt.Sprintf("%d/%d", s.heat, s.heatCap), s.report(), s.pos.String(), s.vel.String(),
				})
			}
		}
	}
	return rows
}

// report says what a ship did in the latest tick.
func (s *ship) report() string {
	var parts []string
	if s.did.has(opThrust) {
		parts = append(parts, "thrust "+s.did.thrust.String())
	}
	if s.did.has(opSplit) {
		parts = append(parts, "split "+s.did.child.listed())
	}
	if s.did.has(opDetonate) {
		parts = append(parts, fmt.Sprint("detonate ", s.did.blast))
	}
	if s.did.has(opShoot) {
		parts = append(parts, fmt.Sprintf("shoot %d→%d", s.did.shot.power, s.did.shot.damage))
	}
	if !s.alive() {
		parts = append(parts, "dead")
	}
	return strings.Join(parts, "; ")
}
