//go:build unix

package main

import (
	"crypto/sha256"
	"debug/buildinfo"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
)

// A shell runs commands in a folder, with more variables.
type shell struct {
	t         *testing.T
	folder    string
	variables []string
}

// run returns the standard output of a command that must succeed.
func (s shell) run(args ...string) string {
	s.t.Helper()
	var stderr strings.Builder
	command := exec.CommandContext(s.t.Context(), args[0], args[1:]...)
	command.Dir = s.folder
	command.Stderr = &stderr
	command.Env = append(command.Environ(), s.variables...)
	output, err := command.Output()
	if err != nil {
		s.t.Fatalf("%q: %v\n%s%s", args, err, output, &stderr)
	}
	return strings.TrimSpace(string(output))
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(content)
}

func TestArchive(t *testing.T) {
	needFlag(t)
	t.Chdir("../..")
	out := t.TempDir()
	check(t, release(testVersion, runtime.GOOS+"/"+runtime.GOARCH, out))

	name := fmt.Sprintf("evofarm_%s_%s_%s", testVersion, runtime.GOOS, runtime.GOARCH)
	want := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256([]byte(read(t, out, name+".tar.gz"))), name)
	if got := read(t, out, checksumsFile); got != want {
		t.Errorf("the checksums are %q, want %q", got, want)
	}
	shell{t: t, folder: out}.run("tar", "-xzf", name+".tar.gz")
	if read(t, out, name, "LICENSE") != read(t, "LICENSE") {
		t.Error("the licence differs from the checkout's")
	}
	checkLinks(t, os.DirFS(filepath.Join(out, name)))
	program := filepath.Join(out, name, "evofarm")
	notices := read(t, out, name, noticesFile)
	build, err := buildinfo.ReadFile(program)
	check(t, err)
	for _, library := range append(build.Deps, &debug.Module{Path: "Go/LICENSE"}) {
		if !strings.Contains(notices, "== "+library.Path) {
			t.Errorf("there is no notice for %s", library.Path)
		}
	}
	tryProgram(t, program)
}

func TestGoInstall(t *testing.T) {
	needFlag(t)
	checkout, err := filepath.Abs("../..")
	check(t, err)
	here := shell{t: t, folder: checkout}
	folder := t.TempDir()
	repository := filepath.Join(folder, "repository")
	modules := filepath.Join(folder, "modules")
	config := fmt.Sprintf("[url %q]\ninsteadOf = https://%s\n[user]\nname = test\nemail = test@example.com\n", "file://"+repository, module)
	check(t, os.WriteFile(filepath.Join(folder, "gitconfig"), []byte(config), 0o644))
	s := shell{t, folder, []string{
		// Nothing leaves the machine: git may only read files, and the module cache serves as the proxy.
		"GIT_CONFIG_GLOBAL=" + filepath.Join(folder, "gitconfig"), "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file",
		"GOPRIVATE=" + module, "GONOPROXY=" + module, "GOSUMDB=off", "GOPROXY=file://" + here.run("go", "env", "GOMODCACHE") + "/cache/download",
		// The made-up version must stay out of the real cache.
		"GOMODCACHE=" + modules, "GOBIN=" + folder, "CGO_ENABLED=0",
	}}
	s.run("git", "init", "--bare", repository)
	s.run("git", "--git-dir", repository, "--work-tree", checkout, "add", "--all")
	s.run("git", "--git-dir", repository, "--work-tree", checkout, "commit", "--message", "The working tree")
	s.run("git", "--git-dir", repository, "tag", testVersion)
	// This is the README's line, which fails if go.mod has a replace directive.
	// With the archive's flags, the libraries are not compiled again.
	s.run("go", "install", "-trimpath", "-modcacherw", module+"/cmd/evofarm@latest")

	// The compiler does not miss part of a folder, such as a template that is hidden from the module's zip.
	embedded := here.run("go", "list", "-buildvcs=false", "-f", `{{range .EmbedFiles}}{{$.ImportPath}}/{{.}}{{"\n"}}{{end}}`, "./...")
	for path := range strings.SplitSeq(embedded, "\n") {
		path = strings.TrimPrefix(path, module+"/")
		if read(t, modules, module+"@"+testVersion, path) != read(t, checkout, path) {
			t.Errorf("%s differs from the checkout's", path)
		}
	}
	tryProgram(t, filepath.Join(folder, "evofarm"))
}

// tryProgram does a newcomer's first job, outside the checkout.
func tryProgram(t *testing.T, program string) {
	s := shell{t: t, folder: t.TempDir()}
	var version struct {
		Version string
		Games   map[string]int
	}
	check(t, json.Unmarshal([]byte(s.run(program, "version", "--json")), &version))
	if version.Version != testVersion {
		t.Errorf("the version is %s, want %s", version.Version, testVersion)
	}

	s.run(program, "init")
	examples, err := os.ReadDir(filepath.Join(s.folder, "examples"))
	if err != nil || len(examples) != len(version.Games) {
		t.Errorf("there are the examples %v (%v) for the games %v", examples, err, version.Games)
	}

	var solved struct {
		Problems []struct {
			Name, File string
			Score      json.Number
		}
	}
	check(t, json.Unmarshal([]byte(s.run(program, "solve", "examples/lifter", "--config", "farm.yaml", "--steps", "500000", "--threads", "1", "--json")), &solved))
	if len(solved.Problems) == 0 {
		t.Error("it solved nothing")
	}
	for _, problem := range solved.Problems {
		judged := s.run(program, "score", "examples/lifter/"+problem.Name+".map", problem.File)
		if score, _ := problem.Score.Int64(); judged != problem.Score.String() || score <= 0 {
			t.Errorf("%s is solved with %q, and the judge says %s", problem.Name, problem.Score, judged)
		}
	}
}
