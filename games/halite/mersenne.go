package halite

// A mersenneTwister is MT19937, the random generator of the official maps.
type mersenneTwister struct {
	state [624]uint32
	used  int
}

func newMersenneTwister(seed uint32) *mersenneTwister {
	t := &mersenneTwister{}
	for i := range t.state {
		t.state[i] = seed
		seed = 1812433253*(seed^seed>>30) + uint32(i+1)
	}
	return t
}

func (t *mersenneTwister) next() uint32 {
	const (
		size  = len(t.state)
		reach = 397
	)
	i := t.used
	t.used = (i + 1) % size
	mixed := t.state[i]&0x80000000 | t.state[t.used]&0x7fffffff
	y := t.state[(i+reach)%size] ^ mixed>>1 ^ mixed&1*0x9908b0df
	t.state[i] = y
	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

func (t *mersenneTwister) below(n int) int { return int(t.next() % uint32(n)) }

// fraction returns a number from 0 to 1, computed as GNU libstdc++ does.
func (t *mersenneTwister) fraction() float64 {
	low := uint64(t.next())
	high := uint64(t.next())
	return float64(high<<32|low) / (1 << 64)
}
