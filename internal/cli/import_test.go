package cli

import (
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestStandardInputNeedsANameOnlyAmongSeveralProblems(t *testing.T) {
	inFolder(t, map[string]string{"pair.cities": pair, "twin.cities": pair})
	piped := func(code int, want string) {
		t.Helper()
		var out strings.Builder
		process := Process{Args: []string{"import", "-", "--data", ".evofarm"}, Stdin: strings.NewReader("1 0"), Stdout: &out, Stderr: &out}
		if got := Run(t.Context(), process, toygame.Tour{}); got != code {
			t.Errorf("exit code %d, want %d", got, code)
		}
		contains(t, out.String(), want)
	}
	expect(t, 0, "add pair.cities")
	piped(0, "pair 14 new best -")
	expect(t, 0, "add twin.cities")
	piped(exitUsage, "standard input: say which problem it answers, with --as NAME")
}

func TestImportTakesAFolderOfAnswersToOneProblem(t *testing.T) {
	inFolder(t, map[string]string{"row.cities": "cities\n" + fourInARow, "pair.cities": pair, "pair.cities.tour": "1 0"})
	putFile(t, "tries/1.txt", longTour)
	putFile(t, "tries/row.cities", "cities\n"+fourInARow)
	putFile(t, "row/monday.txt", shortTour)
	expect(t, 0, "add row.cities pair.cities")
	stdout, stderr := expect(t, 0, "import tries --as row")
	contains(t, stdout, "row 8 new best tries/1.txt")
	contains(t, stderr, "skipped 1 file")
	stdout, _ = expect(t, 0, "import row pair.cities.tour")
	contains(t, stdout, "row 6 new best row/monday.txt", "pair 14 new best pair.cities.tour")
}

func TestImportSaysWhenItGuessesTheProblem(t *testing.T) {
	inFolder(t, map[string]string{"pair.cities": pair, "pair_2.txt": "1 0", "best.txt": "1 0", "pair_out.txt": "1 0"})
	putFile(t, "pair/monday.txt", "1 0")
	expect(t, 0, "add pair.cities")
	for file, guessed := range map[string]bool{"pair_2.txt": true, "best.txt": true, "pair_out.txt": false, "pair": false} {
		if _, stderr := expect(t, 0, "import "+file); strings.Contains(stderr, "it is taken as an answer to tour/pair") != guessed {
			t.Errorf("import %s says %q", file, stderr)
		}
	}
}
