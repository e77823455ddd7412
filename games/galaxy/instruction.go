package galaxy

// An operand is a slot of the current frame or, below zero, the complement of a constant's index.
type operand int32

// tail, as the destination of a result, means that the frame returns the result.
const tail operand = -1

// An instruction that finds a thunk where it needs a value evaluates the thunk, and is
// then run again.
type instruction struct {
	op opcode
	// to is the destination. x and y are the inputs.
	to, x, y operand
	// jump is where to go if a test is false. other is where to go if the value has the
	// wrong type for the test.
	jump, other int32
	// top is the size of the frame.
	top int32
	// owner is the definition that an error message names.
	owner     int32
	function  *function
	arguments []operand
}

type opcode uint8

const (
	// opHalt ends a run with the value of x.
	opHalt opcode = iota
	// opResume applies a result to the arguments that wait in its frame.
	opResume
	opMove
	opJump
	opReturn

	// opClear empties the slots from x up to y.
	opClear
	// opFill jumps to a routine if the slot is empty. The routine ends with opFilled, and
	// until then the slot holds the return address.
	opFill
	opFilled
	// opIfFilled tests that x is not empty.
	opIfFilled

	opPair
	opThunk
	opPartial
	opCall
	opApply

	opAdd
	opMul
	opDiv
	// opAddEarly adds and jumps if both inputs are small numbers, which avoids a thunk.
	// Otherwise it does nothing.
	opAddEarly

	opIfEqual
	opIfLess
	opIfNil
	// opIfTrue tests a boolean. For any other value it goes to other.
	opIfTrue
	// opUnpair puts the halves of a pair in the slot to and the next slot. For any other
	// value it goes to other.
	opUnpair
)

// The addresses of the two instructions with which every machine's code begins.
const (
	haltAt = iota
	resumeAt
)
