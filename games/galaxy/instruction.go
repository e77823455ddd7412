package galaxy

// An operand is a slot of the current frame or, below zero, the complement of a constant's index.
type operand int32

// tail, as the place for a result, means that the frame returns it.
const tail operand = -1

// An instruction that needs the value of a thunk evaluates it, and is then run again.
type instruction struct {
	op opcode
	// to takes the result of x and y.
	to, x, y operand
	// jump is where to go if a test fails, and other where to go if it does not apply.
	jump, other int32
	// top is the size of the frame.
	top int32
	// owner is the definition that an error blames.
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
	// opFill, if the slot is empty, jumps to a routine that ends with opFilled.
	// Meanwhile the slot holds the way back.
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
	// opAddEarly adds and jumps if that costs less than a thunk, and otherwise does nothing.
	opAddEarly

	opIfEqual
	opIfLess
	opIfNil
	// opIfTrue applies only to true and false.
	opIfTrue
	// opUnpair applies only to a pair, whose halves go to the slot and the next one.
	opUnpair
)

// Every machine's code begins with these.
const (
	haltAt = iota
	resumeAt
)
