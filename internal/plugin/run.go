package plugin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/evofarm/evofarm/internal/process"
)

const (
	// maxVerdictBytes leaves room for other output before a judge's last line.
	maxVerdictBytes = 4 << 20
	// quotedLines is how much of standard error goes into an error.
	quotedLines = 6
)

// A run is one start of a command, in a folder of its own. A failure to prepare
// it is kept until execute.
type run struct {
	runner  *runner
	command Command
	folder  string
	values  map[Placeholder]string
	stdin   []byte
	err     error

	exit    process.Exit
	crashed bool
}

// prepare creates a run's folder. The caller must call cleanUp.
func (r *runner) prepare(command Command) *run {
	r.running.RLock()
	folder, err := os.MkdirTemp(r.folder, "")
	return &run{runner: r, command: command, folder: folder, values: map[Placeholder]string{}, err: err}
}

func (r *run) cleanUp() {
	_ = os.RemoveAll(r.folder) // Anything left is removed with the workspace.
	r.runner.running.RUnlock()
}

// subfolder makes a folder that is named after a placeholder.
func (r *run) subfolder(placeholder Placeholder) string {
	folder := filepath.Join(r.folder, strings.Trim(string(placeholder), "{}"))
	if r.err == nil {
		r.err = os.Mkdir(folder, 0o700)
	}
	return folder
}

func (r *run) write(folder, name string, data []byte) string {
	path := filepath.Join(folder, filepath.Base(name))
	if r.err == nil {
		r.err = os.WriteFile(path, data, 0o600)
	}
	return path
}

// addFile writes a file for a placeholder, if the command uses that placeholder.
func (r *run) addFile(placeholder Placeholder, name string, data []byte) {
	if r.command.Uses(placeholder) {
		r.values[placeholder] = r.write(r.subfolder(placeholder), name, data)
	}
}

// addFileOrStdin is like addFile, but uses standard input for a command that lacks the placeholder.
func (r *run) addFileOrStdin(placeholder Placeholder, name string, data []byte) {
	r.addFile(placeholder, name, data)
	if !r.command.Uses(placeholder) {
		r.stdin = data
	}
}

// execute returns standard output, also after a failure.
func (r *run) execute(ctx context.Context, outputBytes int) ([]byte, error) {
	work := r.subfolder("work")
	if r.err == nil {
		r.err = r.runner.installed.Furnish(work, r.command)
	}
	if r.err != nil {
		return nil, r.err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer r.runner.onClose(cancel)()

	spec := process.Spec{Args: r.command.Fill(r.values), Folder: work, Stdin: bytes.NewReader(r.stdin), Megabytes: r.command.Megabytes}
	output, exit, err := process.Run(ctx, spec, process.Limits{Time: r.command.Time, OutputBytes: outputBytes})
	r.exit = exit
	r.crashed = errors.Is(err, process.ErrCrashed)
	if err != nil {
		return output, r.explain(err)
	}
	return output, nil
}

// endedByItself reports whether a failed command chose its exit code.
func (r *run) endedByItself() bool {
	return r.crashed && r.exit.Code > 0 && !r.exit.OutOfMemory && !r.exit.TooManyProcesses
}

// stderr is the end of standard error, without the run's temporary folder.
func (r *run) stderr() string {
	return strings.TrimSpace(strings.ReplaceAll(r.exit.Stderr, r.folder+string(filepath.Separator), ""))
}

// wholeStderrLines is stderr without a line that was cut, in which "Score = 5" could be the end of "Old Score = 5".
func (r *run) wholeStderrLines() string {
	if !r.exit.StderrMidLine {
		return r.stderr()
	}
	_, whole, _ := strings.Cut(r.stderr(), "\n")
	return whole
}

// explain adds the end of standard error to err, on one line.
func (r *run) explain(err error) error {
	text := r.stderr()
	if text == "" {
		return err
	}
	lines := strings.Split(text, "\n")
	lines = lines[max(0, len(lines)-quotedLines):]
	for i, line := range lines {
		lines[i] = fmt.Sprintf("%.200s", strings.TrimSpace(printable(line)))
	}
	err = fmt.Errorf("%w; its standard error ends: %s", err, strings.Join(lines, " | "))
	if cure := CureFor(text); cure != "" {
		err = fmt.Errorf("%w; %s", err, cure)
	}
	return err
}

// CureFor returns advice if a command's standard error mentions a missing file. Such a command works in its
// author's own folder, so the cause is hard to see.
func CureFor(stderr string) string {
	for _, sign := range []string{"No module named", "No such file", "Cannot find module"} {
		if strings.Contains(stderr, sign) {
			return "a command sees only the assets and its own files, so list what it needs under its files in " + ManifestName
		}
	}
	return ""
}
