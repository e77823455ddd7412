//go:build linux

// Package compose tests docker-compose.yml and the Dockerfile on a Docker engine.
package compose

import (
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/access"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/wire"
)

var wanted = flag.Bool("compose", false, "run the farm of docker-compose.yml, which takes minutes")

// TestCompose follows one farm through its life. Each chapter begins where the last one ended.
func TestCompose(t *testing.T) {
	if !*wanted {
		t.Skip("this test takes minutes; run it with: go test -v ./e2e/compose -compose")
	}
	root, err := filepath.Abs("../..")
	check(t, err)
	s := newShell(t, root)
	tool := findCompose(s)
	f := &farm{program: filepath.Join(t.TempDir(), "evofarm")}

	for _, chapter := range []struct {
		name string
		play func()
	}{
		{"prepare", func() {
			s.run("go", "build", "-buildvcs=false", "-o", f.program, "./cmd/evofarm")
			f.project = newProject(s, tool, provideStandIns(s))
		}},
		{"up", f.firstUp},
		{"follow the log", f.followLog},
		{"invite a worker", f.inviteWorker},
		{"scale to 3", f.scale},
		{"edit a weight", f.editWeight},
		{"drop in a problem", f.dropProblem},
		{"cut a worker off", f.cutWorkerOff},
		{"restart each service", f.restartEach},
		{"down and up", f.downAndUp},
		{"pull", f.pull},
		{"keep the mirror in a volume", f.mirrorInVolume},
		{"spare a folder of other files", f.spareFolder},
		{"back up and restore", f.moveByBackup},
		{"choose a token and a mirror", f.choose},
		{"push a game in Python", f.pushGame},
	} {
		start := time.Now()
		chapter.play()
		t.Logf("%s: %.0f s", chapter.name, time.Since(start).Seconds())
	}
}

func (f *farm) firstUp() {
	f.compose("up", "-d")
	f.awaitHealth()
	f.readToken()
	f.awaitSolved()
	f.checkDoors("a-guess")
	f.checkConfinement(f.token)
	f.checkOwnerDeletesAnswers()
	f.eventually("the deleted answers to come back", func() error { return f.hasBests(answersFolder) })
}

// inviteWorker runs a worker on the host, with what invite prints.
func (f *farm) inviteWorker() {
	invitation := decode[struct {
		URL, NATS, Worker string
		Warnings          []string
	}](f.t, f.exec("evofarm", "invite", "--json"))
	token := access.WorkerToken(f.token)
	if !strings.HasPrefix(invitation.URL, "https://"+f.api+"#sha256=") || !strings.HasPrefix(invitation.NATS, "tls://"+f.nats+"#sha256=") ||
		!strings.Contains(invitation.Worker, token) || !strings.Contains(strings.Join(invitation.Warnings, ""), "BIND_ADDRESS=0.0.0.0") {
		f.t.Fatalf("the invitation is %+v", invitation)
	}
	worker := exec.CommandContext(f.t.Context(), f.program, "worker", "--nats", invitation.NATS, "--threads", "1", "--data", f.t.TempDir())
	worker.Env = []string{"EVOFARM_TOKEN=" + token}
	check(f.t, worker.Start())
	f.awaitWork(2)
	check(f.t, errors.Join(worker.Process.Signal(os.Interrupt), worker.Wait()))
	f.awaitWork(1)

	if _, err := f.ask(token, "revoke", "expedition"); err == nil || !strings.Contains(err.Error(), "token") {
		f.t.Errorf("revoking with the worker token: %v", err)
	}
	f.awaitRefusal(queue.DialAsCoordinator, token)
	f.checkNoJobFromWorker(invitation.NATS, token)
}

// checkNoJobFromWorker has a worker try to send a job, which NATS must refuse.
func (f *farm) checkNoJobFromWorker(url, token string) {
	logPath := filepath.Join(f.t.TempDir(), "log")
	log, err := os.Create(logPath)
	check(f.t, err)
	defer func() { check(f.t, log.Close()) }()
	conn, err := queue.Dial(url, token, slog.New(slog.NewTextHandler(log, nil)))
	check(f.t, err)
	defer conn.Close()
	f.eventually("NATS to refuse a worker's job", func() error {
		sendErr := conn.SendJob(f.t.Context(), conn.Address(), wire.Job{})
		if said, _ := os.ReadFile(logPath); !strings.Contains(string(said), "Permissions Violation for Publish") {
			return errors.Join(fmt.Errorf("the log has %q", said), sendErr)
		}
		return nil
	})
}

func (f *farm) scale() {
	f.compose("up", "-d", "--scale", "worker=3")
	f.awaitWork(3)
	if outboxes := strings.Fields(f.run("docker", "exec", f.containers("worker")[0].ID, "ls", "/data/outbox")); len(outboxes) != 3 {
		f.t.Errorf("three workers have the outboxes %v", outboxes)
	}
}

func (f *farm) editWeight() {
	starts := f.starts()
	original := f.read(configFile)
	before := f.status()
	if before.copies("rock") != 0 {
		f.t.Fatal("pushing a rock earns copies before its weight is raised")
	}
	f.write(configFile, strings.Replace(original, "rock: 0\n", "rock: 4\n", 1))
	edited := f.await("the weight to act", func(s status) bool {
		return s.Config.Revision != before.Config.Revision && s.copies("rock") > 0
	})

	f.write(configFile, strings.Replace(original, "rock: 0\n", "rock: plenty\n", 1))
	refused := f.await("a broken weight to be refused", func(s status) bool {
		return strings.Contains(s.Config.Refused, "games.lifter.replicate.rock")
	})
	if refused.Config.Revision != edited.Config.Revision {
		f.t.Errorf("a broken config changed the revision from %s to %s", edited.Config.Revision, refused.Config.Revision)
	}

	f.write(configFile, original)
	f.await("the mended config", func(s status) bool { return s.Config == before.Config })
	if !maps.Equal(f.starts(), starts) {
		f.t.Error("a container was restarted")
	}
}

// The best route through this mine wins with two lambdas in six moves: 2*75 - 6.
const hall, hallScore = "########\n#R.\\.\\.L\n########\n", 144

func (f *farm) dropProblem() {
	f.write(problemsFolder+"/hall.map", hall)
	f.await("the new problem's best", func(s status) bool { return s.scores()["hall"] == hallScore })
}

func (f *farm) cutWorkerOff() {
	starts := f.starts()
	worker := f.containers("worker")[0].ID
	network := f.name + "_default"
	f.run("docker", "network", "disconnect", network, worker)
	f.awaitWork(2)
	f.run("docker", "network", "connect", network, worker)
	f.awaitWork(3)
	if !maps.Equal(f.starts(), starts) {
		f.t.Error("a container was restarted")
	}
}

func (f *farm) restartEach() {
	for _, service := range []string{"redis", "nats", "coordinator", "worker"} {
		f.compose("restart", service)
		// A new problem is solved only if jobs, claims and writes all get through.
		f.write(fmt.Sprintf("%s/after-%s.map", problemsFolder, service), hall)
		f.awaitSolved()
		f.awaitWork(3)
	}
	f.awaitHealth()
}

func (f *farm) downAndUp() {
	before := f.status()
	f.compose("down")
	// With no workers, whatever the farm has is from its volumes. So is the token.
	f.compose("up", "-d", "--scale", "worker=0")
	if after := f.status(); after.Farm != before.Farm || after.Steps == 0 {
		f.t.Errorf("farm %s with %d steps came back as %s with %d", before.Farm, before.Steps, after.Farm, after.Steps)
	}
	f.compose("up", "-d")
	f.awaitWork(1)
}

func (f *farm) pull() {
	report, err := f.ask(f.token, "pull", "--json", "--out", "from-host")
	check(f.t, err)
	f.confirmPull(report, "from-host")

	report = f.exec("evofarm", "pull", "--json")
	f.run("docker", "cp", f.containers("coordinator")[0].ID+":/data/solutions", ".")
	f.confirmPull(report, "solutions")
}

// mirrorInVolume moves the mirror to the volume that earlier releases used, and back to the host.
func (f *farm) mirrorInVolume() {
	f.shell = f.with("BESTS=bests")
	f.compose("up", "-d")
	f.eventually("the copied mirror to have the bests", func() error {
		if _, err := f.try("docker", "cp", f.containers("coordinator")[0].ID+":/bests", "."); err != nil {
			return err
		}
		return f.hasBests("bests")
	})
	f.shell = f.with("BESTS=")
	f.run("rm", "-r", answersFolder)
	f.compose("up", "-d")
	f.eventually("the host's folder to have the bests", func() error { return f.hasBests(answersFolder) })
}

func (f *farm) spareFolder() {
	f.write("documents/letter.txt", "")
	// A team has pulled answers into its own repository.
	f.write("team/.evofarm-manifest.json", "{}")
	f.write("team/.git/HEAD", "")
	for _, folder := range []string{"documents", "team"} {
		describe := func() string { return f.run("stat", "-c", "%u:%g %a", folder) }
		before := describe()
		mistaken := *f.project
		mistaken.shell = f.with("BESTS=./" + folder)
		mistaken.compose("run", "-T", "--rm", "prepare")
		if after := describe(); after != before {
			f.t.Errorf("the folder %s was %s, and is now %s", folder, before, after)
		}
	}
}

// moveByBackup deletes the volumes, so the farm that is restored has a new token.
func (f *farm) moveByBackup() {
	archive := f.exec("evofarm", "backup", "-")
	old := f.token
	f.compose("down", "--volumes")
	f.write("no-problems/.keep", "")
	empty := *f.project
	empty.shell = f.with("PROBLEMS=./no-problems")
	empty.compose("up", "-d", "--scale", "worker=0")
	empty.awaitHealth()
	empty.shell = empty.reading(strings.NewReader(archive))
	empty.exec("evofarm", "restore", "-")
	f.readToken()
	f.status()
	f.checkDoors(old)
}

// choose gives a folder for the mirror, and a token with all that means something
// to a shell or to Compose.
func (f *farm) choose() {
	live := filepath.Join(f.folder, "live")
	check(f.t, errors.Join(os.Mkdir(live, 0o777), os.Chmod(live, 0o777)))
	generated := f.token
	f.token = `1"a' $HOME\n#{b};%s&\`
	f.shell = f.with("EVOFARM_TOKEN= "+f.token+" ", "BESTS=./live")
	f.compose("up", "-d")
	f.awaitHealth()
	f.awaitWork(1)
	f.checkDoors(generated)
	f.inviteWorker()
	f.checkConfinement(f.token)
	f.eventually("the host's folder to have the bests", func() error { return f.hasBests("live") })
}
