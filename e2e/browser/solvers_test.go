//go:build unix

package browser

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin"
)

// pushAdder pushes a game in which an answer is its own score, with a solver that adds to its parent.
func (f *testFarm) pushAdder(step string) {
	f.push(`name: digits
direction: max
problems: "*.in"
answer_ending: .out
judge: [sh, -c, 'read n; echo $n']
solvers:
  - name: adder
    command: [sh, -c, 'echo "<b>adding</b> $1" >&2; echo $(($(cat $0)+$1))', "{parent}", "{step}", "{way}"]
    parameters: {step: {default: ` + step + `, min: 0, max: 9}, way: {default: up, choices: [up, down]}}`)
}

func (f *testFarm) push(manifest string) {
	folder := f.tb.TempDir()
	check(f.tb, os.WriteFile(filepath.Join(folder, plugin.ManifestName), []byte(manifest), 0o600))
	p, contents, err := plugin.Read(folder)
	check(f.tb, err)
	push, err := api.PushOf(f.tb.Context(), p, contents)
	check(f.tb, err)
	_, err = f.Push(f.tb.Context(), push)
	check(f.tb, err)
}

func TestASolverIsRunFromAnAnswerAndItsPageShowsTheRun(t *testing.T) {
	t.Parallel()
	f := startFarm(t, "allow_commands=true", "paused=true")
	f.pushAdder("1")
	f.add(games.File{Name: "a.in", Data: []byte("1")})
	f.answer("a", "9007199254740993")
	f.answer("a", "40")
	f.startWorker("allow_commands=true")
	_, err := f.RunSolver(t.Context(), api.RunRequest{Solver: "adder", Name: "a", Hash: api.BestHash})
	check(t, err)
	f.pushAdder("2")

	page := newTab(t)
	page.open(f.link() + "#/problem?name=digits/a")
	page.awaitText("#runners-up", "40")
	page.inspect("problem-with-solver")
	eval[bool](page, `(() => {
		const menu = document.querySelector('#runners-up tbody tr:last-child select');
		menu.value = 'adder';
		return menu.dispatchEvent(new Event('change'));
	})()`)
	page.awaitText("#notices", "will run on a")
	page.click("#notices a")
	page.awaitText("#runs tbody tr:first-child .score", "42")
	page.awaitText(".builds", "9,007,199,254,740,994")
	page.click("#notices button")
	page.click("#runs tbody button")
	page.awaitText("#run-output", "<b>adding</b> 2")
	page.inspect("solvers")
}
