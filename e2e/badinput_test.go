//go:build unix

package e2e

import (
	"encoding/binary"
	"maps"
	"os"
	"strings"
	"syscall"
	"testing"
)

func asPowerShellSaves(text string) string {
	saved := []byte{0xFF, 0xFE}
	for _, char := range strings.ReplaceAll(text, "\n", "\r\n") {
		saved = binary.LittleEndian.AppendUint16(saved, uint16(char))
	}
	return string(saved)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	s := newSandbox(t)
	// The water rises so fast that it changes the score, so metadata must be read.
	const flooded, route, score = hall + "\nWater 2\nWaterproof 2\n", bestRoute + "\n", "22"
	for name, save := range map[string]func(string) string{
		"clean":            func(text string) string { return text },
		"crlf":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"bom":              func(text string) string { return "\uFEFF" + text },
		"utf-16":           asPowerShellSaves,
		"blank lines":      func(text string) string { return "\n\n" + text + "\n\n" },
		"no final newline": strings.TrimSpace,
		"métadonnées":      func(text string) string { return strings.ReplaceAll(text, "Water", "wATER") },
	} {
		problem, answer := "mes cartes/"+name+".txt", "my routes/"+name+".route"
		s.write(problem, save(flooded))
		s.write(answer, save(route))
		if scored := s.run("score", problem, answer).exits(0).prints(score); scored.stderr != "" {
			t.Errorf("%s: %s", name, scored.stderr)
		}
	}
	s.run("add", "mes cartes").exits(0)
	s.run("import", "my routes").exits(0)
	if status := s.status(); status.Totals["lifter"] != 7*22 {
		t.Errorf("want 7 scores of %s; got %v", score, status.scores())
	}
	s.run("pull").exits(0)
	pulled := s.answers("solutions")
	for name, content := range pulled {
		if content != pulled["clean.route"] || strings.Trim(content, "R") != "\n" {
			t.Errorf("%s would be handed in as %q", name, content)
		}
	}
}

func TestWhatTheRulesIgnoreGetsAWarning(t *testing.T) {
	s := newSandbox(t)
	s.write("hall.map", hall+"\nGravity 3\n")
	s.pipe("RRrrA", "score", "hall.map", "-").exits(0).prints("48").says("warning: hall.map: line 5", "warning: standard input: ignored")
	s.pipe(s.read("hall.map"), "contest", "lifter", "--time", "10ms").exits(0).says(`line 5: ignored unknown metadata "Gravity"`)
	s.pipe("", "score", "hall.map", "-").exits(0).prints("0").says("warning: standard input: it is empty")
	s.with("EVOFARM_THREDS=1").run("add", "hall.map").exits(0).says("warning: hall.map: line 5", "did you mean EVOFARM_THREADS")
}

func (s *sandbox) writeOversized(name string) {
	s.t.Helper()
	s.write(name, "")
	check(s.t, os.Truncate(s.path(name), 64<<20+1))
}

func TestBadFilesDoNotStopTheOthers(t *testing.T) {
	s := newSandbox(t)
	s.write("maps/good.map", hall)
	s.write("maps/again/good.map", hall)
	s.write("maps/broken.map", "#####\n#R\\?L\n#####\n")
	s.writeOversized("maps/huge.map")
	s.write("maps/twin.map", hall)
	s.write("maps/again/Twin.map", richerHall)
	s.write("maps/bell\a\x1b[2J.map", hall)
	// These are passed over.
	s.write("maps/notes.txt", "Remember the milk.\n")
	s.writeOversized("maps/film.mp4")
	s.write("maps/.hidden.map", "?")
	s.write("maps/.git/hidden.map", "?")
	s.write("maps/out/stray.map", "?")
	s.write("maps/data/stray.map", "?")
	check(t, syscall.Mkfifo(s.path("maps/pipe.map"), 0o644))
	check(t, os.Symlink(".", s.path("maps/loop")))

	solved := s.run("solve", "maps", "maps/good.map", "missing.map", "--steps", "20000", "--json", "--out", "maps/out", "--data", "maps/data").
		exits(2).says(
		"maps/broken.map: line 2", "maps/huge.map: larger than the limit of 64 MB", "missing.map: no such file",
		"maps/again/Twin.map and maps/twin.map are different files", `maps/bell\a\x1b[2J.map`,
		"skipped 2 files that no game recognises: maps/film.mp4, maps/notes.txt")
	if errors := strings.Count(solved.stderr, "evofarm: "); errors != 5 || strings.ContainsAny(solved.stderr, "\a\x1b") {
		t.Errorf("want 5 errors in plain text; got %q", solved.stderr)
	}
	if report := decode[farmReport](solved); len(report.Problems) != 1 || !maps.Equal(report.scores(), map[string]int64{"good": bestScore}) {
		t.Errorf("want good alone to be solved; got %+v", report)
	}
}

func TestWrongUsageIsRefusedBeforeAnythingIsMade(t *testing.T) {
	s := newSandbox(t)
	s.write("hall.map", hall)
	s.write("broken.map", "#####\n#.\\.L\n#####\n")
	s.write("notes.txt", "Remember the milk.\n")
	s.write("empty/.keep", "")
	s.write("typo.yaml", "time: 1s\nthreds: 2\n")
	s.write("newer/.evofarm-manifest.json", `{"format": 2, "answers": []}`)
	for line, phrases := range map[string][]string{
		"slove":                               {`unknown command "slove"`, "solve"},
		"solve":                               {"problem files or folders", "solve --help"},
		"solve hall.map --tmie 1s":            {"unknown flag: --tmie"},
		"solve hall.map --time 30":            {"--time", "30s"},
		"solve hall.map --time 1s --steps 10": {"--time or --steps"},
		"solve hall.map --threads -1":         {"--threads"},
		"solve hall.map --strategy evolv":     {"--strategy", "evolve"},
		"solve hall.map --game chess":         {`"chess"`, "lifter"},
		"solve hall.map --set threads":        {"KEY=VALUE"},
		"solve hall.map --strategy beem":      {"--strategy", "did you mean beam?"},
		"solve hall.map --config typo.yaml":   {"typo.yaml:2", "did you mean threads"},
		"solve hall.map --config nosuch.yaml": {"nosuch.yaml"},
		"solve hall.map --out notes.txt/out":  {"notes.txt/out", "--out"},
		"solve hall.map --out newer":          {"format 2"},
		"solve broken.map":                    {"broken.map: line 1", "no robot"},
		"solve notes.txt":                     {"notes.txt: not a problem", "--game"},
		"solve empty":                         {"no usable problem in empty"},
		"solve /dev/zero":                     {"limit of 64 MB"},
		"add broken.map":                      {"broken.map: line 1"},
		"coordinator notes.txt":               {"no usable problem"},
		"worker":                              {"--nats"},
		"config now":                          {"no arguments"},
		"score hall.map":                      {"an answer file"},
		"score - -":                           {"only one"},
		"score hall.map empty":                {"empty: is a directory"},
		"contest":                             {"lifter"},
		"contest chess":                       {`"chess"`},
		"contest lifter --time 3":             {"--time"},
		"contest lifter":                      {"standard input", "empty"},

		"solve hall.map --set games.lifter.replicate.lambda=-1": {"games.lifter.replicate.lambda", "negative"},
	} {
		s.run(strings.Fields(line)...).exits(2).says(phrases...).prints("")
	}
	s.lacks(".evofarm")
	s.lacks("solutions")
}

func TestLargestStatedMineIsAccepted(t *testing.T) {
	s := newSandbox(t)
	const side = 2000
	s.write("vast.map", "R\\L"+strings.Repeat(".", side-3)+strings.Repeat("\n"+strings.Repeat(".", side), side-1))
	s.pipe("RR", "score", "vast.map", "-").exits(0).prints("73")
}
