package games

// Playable is a Problem whose answers are built move by move.
type Playable interface {
	// NewSimulator is called once or more for each job, so tables that all
	// simulators can share belong in the Problem.
	NewSimulator(weights Weights) Simulator
}

// Weights are the values in force for a game's Info.Moves and Info.Guide, in
// the same order. They steer a search and never change what a move does.
type Weights struct {
	Moves []float64
	Guide []float64
}

// DefaultWeights returns the weights that hold when no config changes them.
func (i Info) DefaultWeights() Weights {
	return Weights{Moves: defaults(i.Moves), Guide: defaults(i.Guide)}
}

func defaults(weights []Weight) []float64 {
	values := make([]float64, len(weights))
	for i, weight := range weights {
		values[i] = weight.Default
	}
	return values
}

// A Simulator makes the states of one problem. It and its states are used by
// one goroutine at a time, so they may share scratch memory.
type Simulator interface {
	// Start returns a new state in which no move has been made.
	Start() State
	// Restore reads what State.AppendSnapshot wrote, in any process. It refuses
	// a damaged snapshot, or one of another version, with an error.
	Restore(snapshot []byte) (State, error)
	// Answer turns moves made from the start into what Problem.Judge reads.
	Answer(trace []Move) []byte
	// Trace turns an answer into moves that reach the same score from the start.
	// With an error it may return the legal moves before the fault, from which the
	// search goes on after a change of rules.
	Trace(answer []byte) ([]Move, error)
}

// A Move is a game's own code for one move, which may be a macro such as a
// whole placement. It means the same in every process. Small codes are stored
// in less room.
type Move uint32

// A Choice is a move that is worth trying.
type Choice struct {
	Move Move
	// Weight is how likely a random walk is to pick the move, relative to the
	// other choices. With 0, only searches that try every choice make it.
	Weight float32
	// Bonus is added to Weight by all but the plainest walk. It is for moves
	// that gain something at once. The sum is never negative.
	Bonus float32
}

// Events is a set of a game's Info.Events: bit i stands for event i.
type Events uint32

// MaxEvents is how many events a game may declare.
const MaxEvents = 32

// A State is a position in a game. The searches call these methods millions of
// times a second, so they should not allocate.
type State interface {
	// Choices appends the moves worth trying to buffer. It is not called once
	// the game is done.
	Choices(buffer []Choice) []Choice
	// Apply makes a move, from Choices or from Simulator.Trace, and reports
	// what happened. It is not called once the game is done.
	Apply(move Move) Events
	// Done reports whether the game has ended.
	Done() bool
	// Score is what the judge would give the moves so far. It is not ok if the
	// judge would refuse them, as many do with an unfinished game.
	Score() (score int64, ok bool)
	// Hash is equal for states with the same future, whatever they have scored
	// so far, and is the same in every process. Of states with one hash, a
	// search may keep only the best.
	Hash() uint64
	// CopyFrom makes this state equal to, and independent of, another state of
	// the same Simulator.
	CopyFrom(other State)
	// AppendSnapshot appends the state to buffer, for Simulator.Restore.
	AppendSnapshot(buffer []byte) []byte
}

// Hinted is a State that can tell a search how promising it is.
type Hinted interface {
	// Guide estimates how well the game can end from here. Higher is better,
	// whatever the game's Direction. It is never shown as a score. Once the game
	// is done, it may be the score less something for each thing left undone, so
	// that a search can learn from a near miss.
	Guide() float64
	// Niche is equal for states that are alike, so that a search can keep a
	// few of each kind and not many of one.
	Niche() uint64
}

// Sketched is a State that can tell a near duplicate from a real alternative.
type Sketched interface {
	// Sketch is a hash that leaves out the details that seldom matter. Of states
	// with one sketch, a search that is short of room keeps only the best few.
	Sketch() uint64
}

// Named is a State that can say which moves of different states are the same idea. A search
// can then learn from finished games which of them are good.
type Named interface {
	// MoveName is for a move among those that Choices has just returned. It is equal for moves that
	// do much the same, in any state and any process, and seldom equal for others.
	MoveName(move Move) uint64
}

// Sized is a Simulator that knows how much memory one of its states takes. A
// search then holds only as many as it can afford; it assumes 1 KB otherwise.
// A large Candidate may be Sized too.
type Sized interface {
	StateBytes() int
}

// Paced is a Playable whose games have a known length. A beam can then choose
// its width so as to reach the end just as its time is up.
type Paced interface {
	// MovesLeft is how many more moves from Choices a state has, unless its game ends early.
	MovesLeft(state State) int
}
