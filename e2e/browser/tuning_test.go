//go:build unix

package browser

import (
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestTheTuningPageDrawsASolversTrials(t *testing.T) {
	t.Parallel()
	f := startFarm(t, "allow_commands=true", "strategy=auto")
	page := newTab(t)
	page.open(f.link() + "#/tuning")
	page.awaitText("main", "There is nothing to tune")

	// The solver does best with a depth of 30 and the way "greedy".
	f.push(`name: digits
direction: max
problems: "*.in"
answer_ending: .out
judge: [sh, -c, 'read n; echo $n']
solvers:
  - name: climber
    command: [sh, -c, 'test $1 = greedy && b=200; echo $((5000 - ($0-30)*($0-30) + b))', "{depth}", "{way}", "{heat}", "{polish}"]
    parameters:
      depth: {default: 10, min: 0, max: 60}
      way: {default: random, choices: [random, greedy, <sorted>]}
      heat: {default: 1.5, min: 0.01, max: 100, log: true}
      polish: {default: false}`)
	f.add(games.File{Name: "a.in", Data: []byte("1")})
	page.awaitText(".solver", "No trials yet")
	stopWorker := f.startWorker("allow_commands=true")
	page.await(`parseInt(document.querySelector('.trials .plot')?.ariaLabel) >= 48`)
	stopWorker()
	page.await(`[...document.querySelectorAll('.trials')].map((plot) => {
		const dots = [...plot.querySelectorAll('.dots')].map((path) => path.getAttribute('d')).join('');
		return !dots.includes('NaN') && dots.split('M').length - 1 === parseInt(plot.querySelector('.plot').ariaLabel);
	}).join() === 'true,true,true,true'`)
	page.awaitText(".solver .note", "Best setting: depth=")
	page.awaitText(".choices", "randomgreedy<sorted>")
	page.inspect("tuning-solver")
	page.click(".solver h2 a")
	page.awaitText("#runs", "trial")
	page.inspect("solvers-busy")
}

func TestTheTuningPageShowsBots(t *testing.T) {
	t.Parallel()
	f := startFarmOf(t, problemfile.Catalogue{toygame.Dials{}}, "strategy=auto")
	f.add(toygame.Panel("north", 6, 1), toygame.Panel("south", 3, 2))
	stopWorker := f.startWorker()
	page := newTab(t)
	page.open(f.link() + "#/problem?name=north")
	page.click("#tuning")
	page.await(`document.querySelectorAll('.bot').length === 1 && !document.querySelector('.bot header').textContent.includes(' 0 trials')`)
	stopWorker()
	page.awaitText(".bot tbody tr:last-child", "dial_5")
	page.click(`#pages [href="#/tuning"]`)
	page.awaitText(".bot", "Bot of south")
	page.inspect("tuning-bots")
}
