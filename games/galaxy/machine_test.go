package galaxy

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv"
)

const library = `
# sum n = eq 0 n 0 (add n (sum (dec n)))
sum = ap ap s ap ap c ap eq 0 0 ap ap s add ap ap b sum dec
# down n = eq 0 n 7 (down (dec n))
down = ap ap s ap ap c ap eq 0 7 ap ap b down dec
# from n = cons n (from (inc n))
from = ap ap s cons ap ap b from inc
# double n = eq 0 n 1 ((\x. add x x) (double (dec n)))
double = ap ap s ap ap c ap eq 0 1 ap ap b ap ap s add i ap ap b double dec
# staged n = \x. add (sum n) x
staged = ap ap b add sum
# twice g x = g (g x)
twice = ap ap s b i
# pick c a b = c a b, behind a name so that it is not known what c is
pick = ap ap s ap t i i
# picky n = pick (eq 0 n) 7 (picky (dec n))
picky = ap ap s ap ap c ap ap b pick ap eq 0 7 ap ap b picky dec
# forked n = eq 0 n 7 (lt n 5 (forked (dec n)) (forked (dec n)))
forked = ap ap s ap ap c ap eq 0 7 ap ap s ap ap s ap ap c lt 5 ap ap b forked dec ap ap b forked dec
ones = ap ap cons 1 ones
nest = ap ap cons nest nil
# costly x = t (sum 3000) x
costly = ap ap b ap t ap sum 3000 i
`

func TestValues(t *testing.T) {
	for expression, want := range map[string]string{
		"ap ap div -5 3":                    "-1",
		"ap ap div -5 -3":                   "1",
		"ap ap ap s mul ap add 1 6":         "42",
		"ap ap ap c div 2 10":               "5",
		"ap ap ap b neg ap add 1 4":         "-5",
		"ap ap t 1 ap ap div 1 0":           "1",
		"ap ap ap ap lt 1 2 10 20":          "10",
		"ap ap ap isnil nil 1 2":            "1",
		"ap ap ap isnil ap ap cons 1 2 1 2": "2",
		"ap ap ap nil 5 1 2":                "1",
		"ap ap ap cons 3 4 mul":             "12",
		"ap car ap ap cons 1 ap car 5":      "1",
		"ap ap ap cdr i 3 4":                "4",
		"ap ap ap if0 0 ap ap vec 1 2 3":    `{"pair":[1,2]}`,
		"ap car ap cdr ones":                "1",
		"ap car ap cdr ap cdr ap from 5":    "7",

		"ap inc 4611686018427387903":                                 "4611686018427387904",
		"ap dec -9223372036854775807":                                "-9223372036854775808",
		"ap ap mul -4294967296 2147483648":                           "-9223372036854775808",
		"ap ap div 9223372036854775807 -2":                           "-4611686018427387903",
		"ap ap ap ap eq ap dec 4611686018427387904 ap inc 0 1 2":     "2",
		"ap ap ap ap lt 9223372036854775806 9223372036854775807 1 2": "1",

		"ap ap cons ap neg 4611686018427387904 ap ap cons ap neg -3 nil": "[-4611686018427387904,3]",
		"ap ap cons ap ap cons ap neg 2 ap neg -3 nil":                   `[{"pair":[-2,3]}]`,

		// An argument that is never needed may be infinite, faulty or still being evaluated.
		"ap costly ap down -1":                      "4501500",
		"ap costly ap from 0":                       "4501500",
		"ap costly ap ap div 1 0":                   "4501500",
		"ap costly nest":                            "4501500",
		"ap costly ones":                            "4501500",
		"ap costly it":                              "4501500",
		"ap ap add ap costly ap sum 900 ap sum 900": "4906950",

		// Each of these passes a limit unless work is shared, or frames are reused.
		"ap double 60": "1152921504606846976",
		"ap ap ap ap twice twice ap twice twice ap staged 1000 0": "128128000",
		"ap down 400000":   "7",
		"ap picky 300000":  "7",
		"ap forked 400000": "7",
		"ap sum 20000":     "200010000",
	} {
		r, err := evaluate(t, library+"it = "+expression, tight)
		if err != nil || r.state.String() != want {
			t.Errorf("%s is %s, %v; want %s", expression, r.state, err, want)
		}
	}
}

func TestFaults(t *testing.T) {
	testenv.Slow(t)
	for expression, want := range map[string]string{
		"ap down -1":                        `may loop for ever: the limit is 2000000 steps (in "down", line 5)`,
		"ap ap ap s i i ap ap s i i":        "the limit is",
		"ap inc it":                         "a value is needed to compute itself",
		"it":                                "a value is needed to compute itself",
		"ap sum -1":                         "recurses too deep: the limit is 8 MB of stack",
		"ap ap it 1 2":                      "a value is needed to compute itself",
		"ap from 0":                         "too much memory: the limit is 2 MB",
		"ap ap cons it nil":                 "nests too deep: the limit is 4000 levels",
		"ones":                              "may loop for ever",
		"ap add 1":                          "its result holds a function",
		"ap 5 1":                            "the number 5 is applied as a function",
		"ap sum nil":                        `a number is needed, but it gets nil (in "sum", line 3)`,
		"ap ap add 1 i":                     "a number is needed, but it gets a function",
		"ap isnil 3":                        "isnil needs nil or a pair, but gets a number",
		"ap ap div 1 0":                     "1 is divided by zero",
		"ap inc 9223372036854775807":        "does not fit in 64 bits",
		"ap neg -9223372036854775808":       "does not fit in 64 bits",
		"ap ap mul 4294967296 2147483648":   "does not fit in 64 bits",
		"ap ap div -9223372036854775808 -1": "does not fit in 64 bits",
	} {
		t.Run(expression, func(t *testing.T) {
			_, err := evaluate(t, library+"it = "+expression, tight)
			wantError(t, err, want)
		})
	}
}

func TestADefinitionAsDeepAsIsAllowed(t *testing.T) {
	const depth = maxTermDepth - 10
	r, err := evaluate(t, "it = "+strings.Repeat("ap ", depth)+strings.Repeat("i ", depth)+"7", limitsOf(defaultSteps))
	if err != nil || r.state.String() != "7" {
		t.Errorf("it is %s, %v", r.state, err)
	}
	r, err = evaluate(t, "it = "+strings.Repeat("ap ap cons 1 ", depth)+"nil", limitsOf(defaultSteps))
	if err != nil || r.state.length() != depth {
		t.Errorf("the list has %d items, %v", r.state.length(), err)
	}
}

func TestAProgramTooLargeToCompile(t *testing.T) {
	wide := "ap ap add 1 2"
	for len(wide) < 4*maxCodeWords/wordsPerTerm {
		wide = "ap ap t " + wide + " " + wide
	}
	_, err := evaluate(t, "it = "+wide, tight)
	wantError(t, err, "it is too large: the limit is 128 MB of compiled code")
}

func TestAMachineStopsWithItsContextAndWorksAfterwards(t *testing.T) {
	// The new state is down applied to the event.
	p, err := parseProgram([]byte(library + "galaxy = ap t ap ap b ap cons 0 ap ap c ap ap b cons down ap ap cons nil nil"))
	check(t, err)
	m := newMachine(p, limitsOf(1<<62))
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := m.interact(ctx, nil, numberOf(-1), withData); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
	if r, err := m.interact(t.Context(), nil, numberOf(3), withData); err != nil || r.state.String() != "7" {
		t.Errorf("afterwards, the state is %s, %v", r.state, err)
	}
}

func TestACostlyCallIsRememberedFromClickToClick(t *testing.T) {
	// The new state is sum applied to the event.
	p, err := parseProgram([]byte(library + "galaxy = ap t ap ap b ap cons 0 ap ap c ap ap b cons sum ap ap cons nil nil"))
	check(t, err)
	m := newMachine(p, tight)
	for _, c := range []struct {
		n     int64
		known bool
	}{{5000, false}, {9000, false}, {5000, true}} {
		r, err := m.interact(t.Context(), nil, numberOf(c.n), withData)
		if err != nil || r.state.number != c.n*(c.n+1)/2 || c.known != (r.steps < 500) {
			t.Errorf("the sum to %d is %s, %v, in %d steps", c.n, r.state, err, r.steps)
		}
	}
}

func TestMalformedPrograms(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing":                 "it defines nothing",
		"a = 1\nb ap a":             `line 2: expected "name = expression"`,
		"a = 1\n\na = 2":            `line 3: "a" is already defined on line 1`,
		"cons = 1":                  `line 1: "cons" is part of the language`,
		"a = ap :7 1":               `line 1: ":7" is not defined`,
		"a = ap ap add 1":           "line 1: the expression ends early",
		"a = ap neg 1 2":            `line 1: "2" follows a whole expression`,
		"a =":                       `line 1: nothing follows the "="`,
		"a = 9223372036854775808":   "is not a whole number of 64 bits",
		"start: [1,\na = 1":         "line 1: it is not valid JSON",
		"start: 1\nstart: 2\na = 1": "line 2: the first state is already given on line 1",
		"a = " + strings.Repeat("ap ", maxTermDepth+1): "line 1: the expression nests too deep",
	} {
		_, err := parseProgram([]byte(text))
		wantError(t, err, want)
	}
}
