//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv"
)

func (s *sandbox) copyOrbitExample(name string) {
	data, err := os.ReadFile("../examples/orbit/" + name)
	check(s.t, err)
	s.write(name, string(data))
}

func TestOrbitsExampleBotPlaysBothRoles(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		testenv.Missing(t, "python3")
	}
	s := newSandbox(t).with("PATH=" + os.Getenv("PATH"))
	s.copyOrbitExample("sniper.py")
	s.run("match", "orbit", "python3 sniper.py", "rgb", "--games", "2", "--seed", "1", "--with", "ticks=30", "--record", "{seed}.jsonl").exits(0)
	for _, name := range []string{"1.jsonl", "2.jsonl"} {
		s.run("replay", name, "--check").exits(0)
		text := s.read(name)
		if header, _, _ := strings.Cut(text, "\n"); strings.Contains(header, "forfeits") {
			t.Errorf("the header is %s", header)
		}
		s.write(name, strings.Replace(text, `"vel":[0,0]`, `"vel":[0,1]`, 1))
		s.run("replay", name, "--check").exits(1).says("tick 0: ship 0: vel is [0,1] in the recording, but [0,0] by the rules")
	}
}

func TestOrbitsExampleEvolvesABetterBot(t *testing.T) {
	s := newSandbox(t)
	s.copyOrbitExample("duel.json")
	s.write("duel.json", strings.Replace(s.read("duel.json"), `"matches": 200`, `"matches": 40`, 1))
	report := decode[struct{ Totals map[string]float64 }](s.run("solve", "duel.json", "--steps", "400", "--threads", "1", "--seed", "1", "--json").exits(0))
	if score := report.Totals["orbit"]; score <= 50 {
		t.Errorf("the score is %v, and rgb's own is 50", score)
	}
	s.run("match", "orbit", "solutions/duel.params.json", "rgb", "--games", "2").exits(0)
}
