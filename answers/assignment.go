package answers

import (
	"cmp"
	"math/rand/v2"
)

// Assignment is the shape of answers that give each of length items a value from 0 to values - 1.
// With two values, an answer is a subset.
func Assignment(length, values int) Shape[int] { return assignment{length, values} }

type assignment struct{ length, values int }

func (a assignment) fault() error {
	return cmp.Or(checkPositive("an assignment's length", a.length), checkPositive("an assignment's count of values", a.values))
}

func (a assignment) check(answer []int) error { return checkRange(answer, a.length, 0, a.values-1) }

func (a assignment) start(random *rand.Rand) []int {
	answer := make([]int, a.length)
	for i := range answer {
		answer[i] = random.IntN(a.values)
	}
	return answer
}

const (
	anyValue = iota
	nearValue
	swapValues
	passOn
	assignmentKinds
)

func (assignment) kinds() int { return assignmentKinds }

func (a assignment) change(answer []int, kind int, random *rand.Rand) {
	i, j := random.IntN(a.length), random.IntN(a.length)
	old := answer[i]
	another := (old + 1 + random.IntN(max(1, a.values-1))) % a.values
	switch kind {
	case anyValue:
		answer[i] = another
	case nearValue:
		answer[i] = min(max(old+(2*random.IntN(2)-1)*upTo(a.values, random), 0), a.values-1)
	case swapValues:
		answer[i], answer[j] = answer[j], old
	case passOn:
		answer[i], answer[j] = another, old
	}
}

func (assignment) cross(answer, mate []int, random *rand.Rand) { copySpan(answer, mate, random) }
