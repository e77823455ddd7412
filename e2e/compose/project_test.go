//go:build linux

package compose

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/testenv"
)

// A project is a fresh clone under Compose, with a name and ports of its own.
type project struct {
	shell
	name string
	// tool is docker-compose, or docker and its subcommand.
	tool []string
	// api and nats are the published HOST:PORTs.
	api, nats string
	// owner is the UID:GID of the clone.
	owner string
}

// isolation is all that the test adds to docker-compose.yml. The build gets no
// network, and the name of a stopped service is not looked up beyond the engine.
const isolation = `services:
  prepare: {build: {network: none}}
  coordinator: {build: {network: none}, dns: 127.0.0.1}
  worker: {build: {network: none}, dns: 127.0.0.1}
`

// runLabel marks what a run builds, since Compose forgets the build stage and
// any image that it has replaced.
const runLabel = "evofarm.test"

// findCompose prefers Compose 2. Without an engine it skips the test, even
// under CI, since no script can install one.
func findCompose(s shell) (tool []string) {
	if _, err := s.try("docker", "version"); err != nil {
		s.t.Skipf("this test needs a running Docker engine: %v", err)
	}
	if _, err := s.try("docker", "compose", "version"); err == nil {
		return []string{"docker", "compose"}
	}
	if _, err := s.try("docker-compose", "version"); err != nil {
		testenv.Missing(s.t, "Docker Compose")
	}
	return []string{"docker-compose"}
}

// newProject clones the shell's folder. All that the project puts on the engine
// is removed when the test ends.
func newProject(s shell, tool []string, images standIns) *project {
	p := &project{shell: s, name: "evofarm-test-" + strings.ToLower(rand.Text()[:8]), tool: tool}
	p.api, p.nats = testenv.FreeAddress(s.t), testenv.FreeAddress(s.t)
	p.folder = s.t.TempDir()
	for name := range strings.SplitSeq(strings.TrimSuffix(s.run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00"), "\x00") {
		if content, err := os.ReadFile(filepath.Join(s.folder, name)); !errors.Is(err, fs.ErrNotExist) {
			check(s.t, err)
			p.write(name, string(content))
		}
	}
	p.write("docker-compose.override.yml", isolation)
	p.owner = fmt.Sprintf("%d:%d", os.Getuid(), os.Getgid())
	if os.Getuid() == 0 {
		// Root can delete any file, so it would prove nothing.
		p.owner = "12345:12346"
		p.run("chown", "-R", p.owner, ".")
	}
	p.shell = p.with("COMPOSE_PROJECT_NAME="+p.name, "API_PORT="+portOf(p.api), "NATS_PORT="+portOf(p.nats), "EVOFARM_THREADS=1",
		"GO_IMAGE="+p.name+"-go", "BASE_IMAGE="+p.name+"-base", "REDIS_IMAGE="+images.redis, "NATS_IMAGE="+images.nats)

	s.t.Cleanup(p.remove)
	for ending, image := range map[string]string{"-go": images.golang, "-base": images.base} {
		labelled := fmt.Sprintf("FROM %s\nLABEL %s=%s\n", image, runLabel, p.name)
		p.reading(strings.NewReader(labelled)).run("docker", "build", "--tag", p.name+ending, "-")
	}
	return p
}

func (p *project) remove() {
	ctx, cancel := context.WithTimeout(context.Background(), cleanupTime)
	defer cancel()
	// Compose 2 spares a volume that is not in use.
	p.shell = p.with("BESTS=bests")
	p.ctx = ctx
	if p.t.Failed() {
		logs, _ := p.tryCompose("logs", "--no-color", "--tail", "30") // The failure is already reported.
		p.t.Log(logs)
	}
	_, down := p.tryCompose("down", "--volumes", "--rmi", "local", "--remove-orphans")
	ours := "label=" + runLabel + "=" + p.name
	_, containers := p.try("docker", "container", "prune", "--force", "--filter", ours)
	_, images := p.try("docker", "image", "prune", "--all", "--force", "--filter", ours)
	check(p.t, errors.Join(down, containers, images))
}

func portOf(address string) string { return address[strings.LastIndex(address, ":")+1:] }

func (p *project) tryCompose(args ...string) (string, error) {
	return p.try(p.tool[0], slices.Concat(p.tool[1:], args)...)
}

func (p *project) compose(args ...string) string {
	p.t.Helper()
	output, err := p.tryCompose(args...)
	check(p.t, err)
	return output
}

// exec runs a command in the coordinator's container.
func (p *project) exec(command ...string) string {
	p.t.Helper()
	return p.compose(append([]string{"exec", "-T", "coordinator"}, command...)...)
}

func (p *project) read(name string) string {
	p.t.Helper()
	content, err := os.ReadFile(filepath.Join(p.folder, name))
	check(p.t, err)
	return string(content)
}

// write replaces a file as editors do, by renaming another. The containers'
// user can read it, whatever the umask.
func (p *project) write(name, content string) {
	p.t.Helper()
	path := filepath.Join(p.folder, name)
	draft := filepath.Join(p.folder, ".draft")
	folder := filepath.Dir(path)
	check(p.t, errors.Join(os.MkdirAll(folder, 0o755), os.Chmod(folder, 0o755),
		os.WriteFile(draft, []byte(content), 0o644), os.Chmod(draft, 0o644), os.Rename(draft, path)))
}
