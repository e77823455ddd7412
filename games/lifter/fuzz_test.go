package lifter

import (
	"bytes"
	"hash/crc32"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
)

// FuzzMap compares the simulators with the oracle on every map that parses.
func FuzzMap(f *testing.F) {
	f.Add([]byte(fullMap))
	f.Add([]byte("\xFF\xFER\x00L\x00"))
	f.Add([]byte("\r\n@*\r\n R\\W\r\n\r\ngrowth 1\r\nnote"))
	f.Fuzz(func(t *testing.T, data []byte) {
		file := games.File{Name: "fuzz", Data: data}
		New().Recognise(file)
		loaded, err := New().Load(t.Context(), games.Source{File: file})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "line ") {
				t.Fatalf("the error names no line: %v", err)
			}
			return
		}
		p := loaded.(*problem)
		w := trackedState{state: defaultSimulator(p).newState(), oracle: newOracle(p.mine)}
		for _, command := range []byte("RRSDLWULLDRU") {
			if !w.state.Done() {
				w.play(command)
			}
		}
		for _, err := range []error{w.checkJudge(t), w.restore(), w.checkState()} {
			if err != nil {
				t.Fatal(err)
			}
		}
	})
}

// FuzzRoute checks that the judge and the simulator read a route alike.
func FuzzRoute(f *testing.F) {
	for _, route := range []string{"", "RRRSDRRA", "r\r\nR\xFF", "\xFF\xFER\x00"} {
		f.Add([]byte(route))
	}
	p := load(f, fullMap)
	f.Fuzz(func(t *testing.T, route []byte) {
		verdict, err := p.Judge(t.Context(), route)
		s := after(t, defaultSimulator(p), string(route))
		if score, _ := s.Score(); err != nil || verdict.Score != score || verdict.Outcome != s.ending() || len(verdict.Warnings) > 1 {
			t.Fatalf("the judge says %+v and %v, the simulator %d and %s", verdict, err, score, s.ending())
		}
	})
}

// FuzzSnapshot adds a valid checksum to its input, and plays on from the restored
// state.
func FuzzSnapshot(f *testing.F) {
	p := load(f, fullMap)
	for _, route := range []string{"", "RRR", "DRRRUWWS"} {
		snapshot := after(f, defaultSimulator(p), route).AppendSnapshot(nil)
		f.Add(snapshot[:len(snapshot)-crc32.Size], []byte{1, 1, 5, 3, 0, 2, 4})
	}
	f.Fuzz(func(t *testing.T, body, moves []byte) {
		sim := defaultSimulator(p)
		s, err := sim.Restore(withChecksum(sim, body))
		if err != nil {
			return
		}
		snapshot := s.AppendSnapshot(nil)
		again, err := sim.Restore(snapshot)
		if err != nil || again.Hash() != s.Hash() || !bytes.Equal(again.AppendSnapshot(nil), snapshot) {
			t.Fatalf("an accepted snapshot does not survive a round trip: %v", err)
		}
		for _, move := range moves {
			if !s.Done() {
				s.Choices(nil)
				s.Apply(games.Move(move % 6))
				s.Score()
			}
		}
	})
}
