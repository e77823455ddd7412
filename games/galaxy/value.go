package galaxy

// A value is one word of the machine. An odd one is a number of 63 bits. Any
// other has a tag in its low four bits, and above them an index.
type value int64

const (
	// tagAtom is for empty, null and underway.
	tagAtom value = iota << 1
	// tagPair points to two words of the heap.
	tagPair
	// tagThunk points to a tagCode word, followed by the inputs of that code. The word is
	// replaced by inProgress, and then by the result.
	tagThunk
	// tagPartial points to a function, a count and that many arguments.
	tagPartial
	// tagWide points to the high and low halves of a number that needs all 64 bits.
	tagWide
	// tagFunction and tagCode have the index of a function.
	tagFunction
	tagCode
	// tagMoved is left by the collector, and points into the new heap.
	tagMoved

	tagBits       = 4
	tagMask value = 1<<tagBits - 1
)

const (
	empty value = iota<<tagBits | tagAtom
	null
	inProgress
)

// A machine makes these two functions first.
const (
	truth   = value(primT)<<tagBits | tagFunction
	falsity = value(primF)<<tagBits | tagFunction
)

func tagged(tag value, index int) value { return value(index)<<tagBits | tag }

func (v value) is(tag value) bool { return v&tagMask == tag }

func (v value) index() int { return int(v >> tagBits) }

func small(n int64) value { return value(n<<1 | 1) }

func (v value) isSmall() bool { return v&1 != 0 }

func (v value) small() int64 { return int64(v >> 1) }

func (v value) isNumber() bool { return v.isSmall() || v.is(tagWide) }

// describe names the kind of an evaluated value, for an error.
func (v value) describe() string {
	switch {
	case v.isNumber():
		return "a number"
	case v.is(tagPair):
		return "a pair"
	case v == null:
		return "nil"
	}
	return "a function"
}
