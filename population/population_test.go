package population

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/evofarm/evofarm/games"
)

func TestTraceRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for width := range 33 {
		moves := make([]games.Move, random.IntN(40))
		for i := range moves {
			moves[i] = games.Move(random.Uint64N(1 << width))
		}
		trace := Pack(moves)
		if !slices.Equal(trace.Moves(), moves) || trace.Len() != len(moves) {
			t.Errorf("%v came back as %v", moves, trace.Moves())
		}
	}
}

func TestSmallMovesPackTightly(t *testing.T) {
	if size := len(Pack(slices.Repeat([]games.Move{5}, 8000))); size > 3003 {
		t.Errorf("8000 moves of 3 bits take %d bytes", size)
	}
}

func FuzzTrace(f *testing.F) {
	f.Add([]byte(Pack([]games.Move{1, 2, 300})))
	f.Add([]byte{0xff, 0xff, 0xff, 0xff, 0x0f, 0})
	f.Fuzz(func(t *testing.T, data []byte) {
		moves := Trace(data).Moves()
		if len(moves) > 8*len(data) || !slices.Equal(Pack(moves).Moves(), moves) {
			t.Errorf("%x reads as %v", data, moves)
		}
	})
}

func hashes(p Population) []uint64 {
	var all []uint64
	for _, member := range p {
		all = append(all, member.Hash)
	}
	slices.Sort(all)
	return all
}

var roomy = Limits{Members: 100, Bytes: 1 << 20}

func TestMergeKeepsTheBetterOfEqualStates(t *testing.T) {
	low := Member{Hash: 7, Score: new(int64(math.MinInt64))}
	high := Member{Hash: 7, Score: new(int64(math.MaxInt64))}
	for direction, want := range map[games.Direction]Member{games.Maximise: high, games.Minimise: low} {
		for _, pair := range [][2]Member{{low, high}, {high, low}} {
			merged := Population{pair[0]}.Merge(pair[1:], direction, roomy)
			if len(merged) != 1 || *merged[0].Score != *want.Score {
				t.Errorf("direction %d kept %+v", direction, merged)
			}
		}
	}
}

func TestMergeIsBoundedAndKeepsTheBest(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	limits := Limits{Members: 20, Bytes: 8000}
	var p Population
	best := int64(math.MinInt64)
	for range 200 {
		score := random.Int64N(1000)
		best = max(best, score)
		newcomer := Member{Hash: random.Uint64(), Score: &score, Guide: random.Float64(), Niche: random.Uint64N(5), Snapshot: make([]byte, random.IntN(600))}
		p = p.Merge([]Member{newcomer}, games.Maximise, limits)
		size := 0
		for _, member := range p {
			size += member.Size()
		}
		if len(p) > limits.Members || size > limits.Bytes || *p[0].Score != best {
			t.Fatalf("%d members of %d bytes, led by %d when the best is %d", len(p), size, *p[0].Score, best)
		}
	}
}

func TestHighScoresDoNotCrowdOutPromiseOrRareNiches(t *testing.T) {
	promising := Member{Hash: 1, Score: new(int64(1)), Guide: 1e6}
	rare := Member{Hash: 2, Score: new(int64(2)), Guide: -1e6, Niche: 9}
	unscored := Member{Hash: 3, Guide: -1e6, Niche: 8}
	var crowd []Member
	for i := range uint64(100) {
		crowd = append(crowd, Member{Hash: 100 + i, Score: new(int64(500)), Guide: 500})
	}
	merged := Population{promising, rare, unscored}.Merge(crowd, games.Maximise, Limits{Members: 8, Bytes: 1 << 20})
	if got := hashes(merged); len(got) != 8 || !slices.Equal(got[:3], []uint64{1, 2, 3}) {
		t.Errorf("kept %v", got)
	}
}

func TestMergeDropsDeadEnds(t *testing.T) {
	if merged := Population(nil).Merge([]Member{{Hash: 1, Done: true}}, games.Minimise, roomy); len(merged) != 0 {
		t.Errorf("kept %+v, which has no score and no future", merged)
	}
}

func TestDrawFollowsTheReplicationWeights(t *testing.T) {
	p := Population{{Hash: 0}, {Hash: 1, Met: []uint32{2, 0}}, {Hash: 2, Met: []uint32{1, 1}}}
	for _, test := range []struct{ replicate, weights []float64 }{
		{[]float64{0, 0}, []float64{1, 1, 1}},
		{[]float64{1, 5}, []float64{1, 3, 7}},
		{[]float64{4, 0.5}, []float64{1, 9, 5.5}},
	} {
		const draws = 100_000
		total := test.weights[0] + test.weights[1] + test.weights[2]
		parents := p.Draw(rand.New(rand.NewPCG(3, 3)), test.replicate, Limits{Members: draws, Bytes: 1 << 20})
		if len(parents) != len(p) {
			t.Fatalf("drew %d distinct parents", len(parents))
		}
		for _, parent := range parents {
			share := float64(parent.Copies) / draws
			want := test.weights[parent.Member.Hash] / total
			if math.Abs(share-want) > 0.005 {
				t.Errorf("with weights %v member %d has %.3f of the draws, want %.3f", test.replicate, parent.Member.Hash, share, want)
			}
		}
	}
}

func TestDrawGivesOneParentHoweverLarge(t *testing.T) {
	p := Population{{Hash: 1, Trace: make(Trace, 5000)}, {Hash: 2, Trace: make(Trace, 5000)}}
	if parents := p.Draw(rand.New(rand.NewPCG(4, 4)), nil, Limits{Members: 50, Bytes: 100}); len(parents) != 1 {
		t.Errorf("drew %d parents", len(parents))
	}
}
