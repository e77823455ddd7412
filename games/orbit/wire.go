package orbit

import "encoding/json"

// These are the JSON forms that recordings and the bot protocol share. Pointers
// and slices tell a missing field or a null from a zero. Numbers have 32 bits, so
// that no product of them overflows.

type planetJSON struct {
	Radius *int32 `json:"radius"`
	Safe   *int32 `json:"safe"`
}

type stateJSON struct {
	Tick  *int32     `json:"tick"`
	Ships []shipJSON `json:"ships"`
}

type shipJSON struct {
	ID        *int32        `json:"id"`
	Role      string        `json:"role"`
	Pos       []*int32      `json:"pos"`
	Vel       []*int32      `json:"vel"`
	Stats     []*int32      `json:"stats"`
	Heat      *int32        `json:"heat"`
	HeatCap   *int32        `json:"heat_cap"`
	MaxThrust *int32        `json:"max_thrust"`
	Cmds      []commandJSON `json:"cmds"`
}

type commandJSON struct {
	Op     string   `json:"op"`
	Ship   *int32   `json:"ship,omitempty"`
	Vec    []*int32 `json:"vec,omitempty"`
	Target []*int32 `json:"target,omitempty"`
	Power  *int32   `json:"power,omitempty"`
	Damage *int32   `json:"damage,omitempty"`
	Stats  []*int32 `json:"stats,omitempty"`
}

func number(n int) *int32 { return new(int32(n)) }

func (v vec) numbers() []*int32 { return []*int32{number(v.x), number(v.y)} }

func (s stats) numbers() []*int32 {
	return []*int32{number(s.fuel), number(s.laser), number(s.cooling), number(s.cores)}
}

func duelPlanet() *planetJSON { return &planetJSON{number(planetRadius), number(safeRadius)} }

func (b *battle) wire() stateJSON {
	state := stateJSON{Tick: number(b.tick), Ships: make([]shipJSON, len(b.ships))}
	for i := range b.ships {
		s := &b.ships[i]
		state.Ships[i] = shipJSON{
			ID: number(s.id), Role: s.role.String(), Pos: s.pos.numbers(), Vel: s.vel.numbers(), Stats: s.numbers(),
			Heat: number(s.heat), HeatCap: number(s.heatCap), MaxThrust: number(s.maxThrust), Cmds: s.done.wire(),
		}
	}
	return state
}

func (d *actions) wire() []commandJSON {
	list := []commandJSON{}
	if d.has(opThrust) {
		list = append(list, commandJSON{Op: "thrust", Vec: d.thrust.numbers()})
	}
	if d.has(opSplit) {
		list = append(list, commandJSON{Op: "split", Stats: d.child.numbers()})
	}
	if d.has(opDetonate) {
		list = append(list, commandJSON{Op: "detonate", Power: number(d.blast)})
	}
	if d.has(opShoot) {
		list = append(list, commandJSON{Op: "shoot", Target: d.shot.target.numbers(), Power: number(d.shot.power), Damage: number(d.shot.damage)})
	}
	return list
}

// encodeLine returns value as a line of JSON. It panics on an error, which this
// package's types cannot cause.
func encodeLine[T any](value T) []byte {
	line, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return append(line, '\n')
}
