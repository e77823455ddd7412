//go:build unix

package e2e

import (
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func withEachSignal(t *testing.T, test func(*sandbox, os.Signal)) {
	// If the tests run under nohup, this keeps their children from inheriting that.
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	defer signal.Stop(hangUps)
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) { test(newSandbox(t), signal) })
	}
}

func TestSignalledSolveWritesItsAnswers(t *testing.T) {
	withEachSignal(t, func(s *sandbox, signal os.Signal) {
		folder, _ := examples(s.t)
		solve := s.start("solve", folder, "--time", "1h", "--json")
		solve.await("solving")
		seen := s.awaitSolved()

		// Wrappers such as timeout(1) send a signal twice.
		check(s.t, solve.command.Process.Signal(signal))
		_ = solve.command.Process.Signal(signal) // It may have ended already.
		scores := decode[farmReport](solve.wait().exits(0)).scores()
		checkNoneFell(s.t, seen.scores(), scores)
		s.confirm(folder, scores)
		checkNoneFell(s.t, scores, s.status().scores())
	})
}

func TestSignalledCoordinatorAndWorkerKeepTheirBests(t *testing.T) {
	withEachSignal(t, func(s *sandbox, signal os.Signal) {
		folder, _ := examples(s.t)
		farm := s.coordinator(folder)
		leaver := s.start("worker", "--nats", farm.nats, "--data", "leaver")
		leaver.await("joined the farm")
		orphan := s.start("worker", "--nats", farm.nats, "--data", "orphan")
		orphan.await("joined the farm")
		s.awaitSolved()

		leaver.stop(signal).exits(0).prints("")
		farm.await("worker left")
		seen := s.status()
		farm.stop(signal).exits(0).prints("")
		orphan.stop(signal).exits(0)

		pulled := decode[pullReport](s.run("pull", "--json").exits(0).says("stopped, in .evofarm")).scores()
		checkNoneFell(s.t, seen.scores(), pulled)
		s.confirm(folder, pulled)
	})
}

func (s *sandbox) temporaryFolders() []string {
	s.t.Helper()
	entries, err := os.ReadDir(s.temporary)
	check(s.t, err)
	var paths []string
	for _, entry := range entries {
		paths = append(paths, filepath.Join(s.temporary, entry.Name()))
	}
	return paths
}

func (s *sandbox) leftNoTemporaryFiles() {
	s.t.Helper()
	if left := s.temporaryFolders(); len(left) > 0 {
		s.t.Errorf("left behind: %s", left)
	}
}

// startContest returns once the entry has made its data folder.
func (s *sandbox) startContest() (entry *process, data string) {
	s.t.Helper()
	command := s.command("contest", "lifter")
	command.Stdin = strings.NewReader(hall)
	entry = launch(s.t, command)
	eventually(s.t, "a temporary folder", func() bool { return len(s.temporaryFolders()) > 0 })
	return entry, s.temporaryFolders()[0]
}

func TestSignalledContestPrintsItsBest(t *testing.T) {
	withEachSignal(t, func(s *sandbox, signal os.Signal) {
		entry, data := s.startContest()
		eventually(s.t, "the entry's farm to run", func() bool {
			_, err := os.Stat(filepath.Join(data, "address.json"))
			return err == nil
		})
		eventually(s.t, "a win", func() bool { return s.status("--data", data).scores()["stdin"] == bestScore })
		route := entry.stop(signal).exits(0).stdout
		s.leftNoTemporaryFiles()
		s.write("hall.map", hall)
		s.pipe(route, "score", "hall.map", "-").exits(0).prints("144")
	})
}

func TestSignalEndsAWaitForInput(t *testing.T) {
	withEachSignal(t, func(s *sandbox, signal os.Signal) {
		s.write("hall.map", hall)
		s.run("add", "hall.map").exits(0)
		for code, commands := range map[int][][]string{
			0: {{"contest", "lifter"}},
			1: {{"score", "hall.map", "-"}, {"import", "-", "--as", "hall"}},
		} {
			for _, args := range commands {
				command := s.command(args...)
				input := openPipe(s.t, command)
				blocked := launch(s.t, command)
				// More than a pipe holds, so the command is reading by the time this returns.
				_, err := io.WriteString(input, strings.Repeat("\n", 2<<20))
				check(s.t, err)
				blocked.stop(signal).exits(code)
			}
		}
	})
}

func TestSignalEndsACommandThatCannotWrite(t *testing.T) {
	s := newSandbox(t)
	unread, full, err := os.Pipe()
	check(t, err)
	t.Cleanup(func() { _, _ = unread.Close(), full.Close() })
	// The output is larger than a pipe holds.
	s.write("long.yaml", "out: "+strings.Repeat("x", 500_000))
	command := s.command("config", "--config", "long.yaml")
	command.Stdout = full
	blocked := launch(t, command)
	_, err = unread.Read(make([]byte, 1))
	check(t, err)
	blocked.stop(os.Interrupt).exits(1)
}

func TestKilledSolveLosesNoBest(t *testing.T) {
	s := newSandbox(t)
	folder, _ := examples(t)
	solve := s.start("solve", folder, "--time", "1h")
	solve.await("solving")
	seen := s.awaitSolved()
	solve.stop(os.Kill)

	pulled := decode[pullReport](s.run("pull", "--json").exits(0).says("stopped, in .evofarm")).scores()
	checkNoneFell(t, seen.scores(), pulled)
	s.confirm(folder, pulled)
	checkNoneFell(t, pulled, s.solve(folder, "--steps", "1000").scores())
}
