//go:build linux

package compose

import (
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/internal/queue"
)

const (
	problemsFolder = "examples/lifter"
	answersFolder  = "best-answers"
	configFile     = "configs/farm.yaml"
)

// A farm is a project as its user sees it from the host.
type farm struct {
	*project
	// program is the host's own evofarm.
	program string
	token   string
	// bests has the highest score yet seen of each problem.
	bests map[string]int64
}

// status is the JSON of the command, spelt out so that a renamed field fails.
type status struct {
	Farm     string `json:"farm"`
	Problems []struct {
		Name   string           `json:"name"`
		Score  *int64           `json:"score"`
		Copies map[string]int64 `json:"copies"`
	} `json:"problems"`
	Steps      int64 `json:"steps"`
	WorkerList []struct {
		ID   string `json:"id"`
		Jobs int64  `json:"jobs"`
	} `json:"worker_list"`
	Config struct {
		Revision string `json:"revision"`
		Refused  string `json:"refused"`
	} `json:"config"`
}

// scores leaves out the unsolved problems.
func (s status) scores() map[string]int64 {
	scores := map[string]int64{}
	for _, problem := range s.Problems {
		if problem.Score != nil {
			scores[problem.Name] = *problem.Score
		}
	}
	return scores
}

func (s status) copies(event string) (total int64) {
	for _, problem := range s.Problems {
		total += problem.Copies[event]
	}
	return total
}

func (f *farm) readToken() { f.token = strings.TrimSpace(f.exec("cat", "/secrets/token")) }

func (f *farm) ask(token string, args ...string) (string, error) {
	return f.with("EVOFARM_TOKEN="+token).try(f.program, append(args, "--farm", "http://"+f.api)...)
}

// await returns the first status that is as wanted. In none may a score have fallen.
func (f *farm) await(what string, wanted func(status) bool) (latest status) {
	f.t.Helper()
	f.eventually(what, func() error {
		output, err := f.ask(f.token, "status", "--json")
		if err != nil {
			return err
		}
		latest = decode[status](f.t, output)
		f.record(latest.scores())
		if !wanted(latest) {
			return fmt.Errorf("scores %v, workers %+v, config %+v", latest.scores(), latest.WorkerList, latest.Config)
		}
		return nil
	})
	return latest
}

func (f *farm) status() status {
	f.t.Helper()
	return f.await("an answer", func(status) bool { return true })
}

func (f *farm) record(scores map[string]int64) {
	f.t.Helper()
	for name, earlier := range f.bests {
		if later, solved := scores[name]; !solved || later < earlier {
			f.t.Fatalf("%s had %d, and now has %d (solved: %t)", name, earlier, later, solved)
		}
	}
	f.bests = scores
}

func (f *farm) awaitSolved() {
	f.t.Helper()
	problems, err := filepath.Glob(filepath.Join(f.folder, problemsFolder, "*.map"))
	check(f.t, err)
	f.await("every problem to be solved", func(s status) bool { return len(s.scores()) == len(problems) })
}

// awaitWork waits until there are so many workers, and each has finished a job from now on.
func (f *farm) awaitWork(workers int) {
	f.t.Helper()
	before := map[string]int64{}
	for _, worker := range f.status().WorkerList {
		before[worker.ID] = worker.Jobs
	}
	f.await(fmt.Sprintf("%d workers to work", workers), func(s status) bool {
		for _, worker := range s.WorkerList {
			if worker.Jobs == 0 || worker.Jobs == before[worker.ID] {
				return false
			}
		}
		return len(s.WorkerList) == workers
	})
}

// judge returns what "score" makes of each solved problem's answer in a folder.
func (f *farm) judge(folder string) (map[string]int64, error) {
	scores := map[string]int64{}
	for name := range f.bests {
		output, err := f.try(f.program, "score", filepath.Join(problemsFolder, name+".map"), filepath.Join(folder, name+".route"))
		if err == nil {
			scores[name], err = strconv.ParseInt(strings.TrimSpace(output), 10, 64)
		}
		if err != nil {
			return nil, err
		}
	}
	return scores, nil
}

// hasBests says why a folder's answers are worse than any seen, if they are.
func (f *farm) hasBests(folder string) error {
	scores, err := f.judge(folder)
	for name, score := range scores {
		if score < f.bests[name] {
			return fmt.Errorf("%s has %d in %s, and %d in the farm", name, score, folder, f.bests[name])
		}
	}
	return err
}

// confirmPull checks that a folder has the answers that pull's report promises.
func (f *farm) confirmPull(report, folder string) {
	f.t.Helper()
	judged, err := f.judge(folder)
	check(f.t, err)
	f.record(judged)
	pulled := decode[struct {
		Answers []struct {
			Name  string `json:"name"`
			Score int64  `json:"score"`
		} `json:"answers"`
	}](f.t, report)
	if len(pulled.Answers) != len(judged) {
		f.t.Errorf("pulled %d answers to %d problems", len(pulled.Answers), len(judged))
	}
	for _, answer := range pulled.Answers {
		if judged[answer.Name] != answer.Score {
			f.t.Errorf("%s was pulled as %d, but scores %d", answer.Name, answer.Score, judged[answer.Name])
		}
	}
}

// checkDoors tries the published API and NATS with no token, and with a wrong one. The API must say how to get in.
func (f *farm) checkDoors(wrong string) {
	f.t.Helper()
	for _, token := range []string{"", wrong} {
		_, err := f.ask(token, "status")
		if err == nil || strings.Contains(err.Error(), f.token) {
			f.t.Fatalf("the API, given the token %q: %v", token, err)
		}
		f.script(f.adviceIn(err.Error(), "EVOFARM_TOKEN") + " && " + f.program + " status --farm http://" + f.api)
		f.awaitRefusal(queue.Dial, token)
	}
	f.checkSignInPage()
}

func (f *farm) awaitRefusal(dial func(urls, token string, log *slog.Logger) (*queue.Conn, error), token string) {
	f.t.Helper()
	conn, err := dial(f.nats, token, slog.New(slog.DiscardHandler))
	check(f.t, err)
	defer conn.Close()
	f.eventually(fmt.Sprintf("NATS to refuse the token %q", token), func() error {
		if fault := fmt.Sprint(conn.Fault()); !strings.Contains(fault, "refuses the token") {
			return errors.New("the link's fault is " + fault)
		}
		return nil
	})
}
