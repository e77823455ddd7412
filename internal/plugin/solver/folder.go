package solver

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/process"
)

// A run's folder has the solver's own files and the assets, and these.
const (
	problemFolder = "input"
	startFolder   = "stored"
	outputFolder  = "output"
)

type run struct {
	Task
	// values has paths within Folder, with forward slashes.
	values map[plugin.Placeholder]string
	files  []*outputFile
	stdout *process.Output
	// inputBytes is the folder's size before the solver starts.
	inputBytes int64
	// flooded is closed once the solver has written too much to files. sizeErr then has the cause.
	flooded chan struct{}
	sizeErr error
	// complete is set if the solver had the chance to finish writing.
	complete bool
}

func newRun(task Task) *run {
	r := &run{Task: task, stdout: process.NewOutput(maxOutputBytes), flooded: make(chan struct{})}
	length := cmp.Or(task.Length, task.Solver.Time)
	r.values = map[plugin.Placeholder]string{
		plugin.Problem:      path.Join(problemFolder, task.Problem.Name),
		plugin.Part:         task.Part,
		plugin.Start:        path.Join(startFolder, "answer"+task.AnswerEnding),
		plugin.Parent:       path.Join(startFolder, "parent"+task.AnswerEnding),
		plugin.Mate:         path.Join(startFolder, "mate"+task.AnswerEnding),
		plugin.From:         strconv.FormatFloat(task.From, 'f', -1, 64),
		plugin.To:           strconv.FormatFloat(task.To, 'f', -1, 64),
		plugin.Answer:       path.Join(outputFolder, "answer"+task.AnswerEnding),
		plugin.Checkpoint:   path.Join(outputFolder, "checkpoint"+task.AnswerEnding),
		plugin.Seed:         strconv.FormatUint(task.Seed, 10),
		plugin.Seconds:      strconv.FormatInt(max(1, int64(length/time.Second)), 10),
		plugin.Milliseconds: strconv.FormatInt(max(1, length.Milliseconds()), 10),
		plugin.Threads:      strconv.Itoa(task.Solver.Threads),
	}
	for name, value := range task.Parameters {
		r.values[plugin.PlaceholderOf(name)] = value
	}
	for _, placeholder := range []plugin.Placeholder{plugin.Checkpoint, plugin.Answer} {
		if task.Solver.Uses(placeholder) {
			r.files = append(r.files, &outputFile{placeholder: placeholder, path: r.path(placeholder)})
		}
	}
	return r
}

func (r *run) path(file plugin.Placeholder) string {
	return filepath.Join(r.Folder, filepath.FromSlash(r.values[file]))
}

func (r *run) start() (*process.Process, error) {
	if err := r.fillFolder(); err != nil {
		return nil, fmt.Errorf("cannot prepare its folder: %w", err)
	}
	r.inputBytes = sizeOf(r.Folder)
	spec := process.Spec{Args: r.Solver.Fill(r.values), Folder: r.Folder, Megabytes: r.Solver.Megabytes}
	if !r.Solver.Uses(plugin.Answer) {
		spec.Stdout = r.stdout
	}
	if !r.Solver.Uses(plugin.Problem) {
		problem, err := os.Open(r.path(plugin.Problem))
		if err != nil {
			return nil, err
		}
		defer func() { _ = problem.Close() }()
		spec.Stdin = problem
	}
	return process.Start(spec)
}

func (r *run) fillFolder() error {
	if !filepath.IsLocal(r.Problem.Name) || strings.ContainsAny(r.Problem.Name+r.AnswerEnding, `/\`) {
		return fmt.Errorf("%q with answers in %q is not a valid file name", r.Problem.Name, r.AnswerEnding)
	}
	write := func(file plugin.Placeholder, content []byte) error {
		return errors.Join(os.MkdirAll(filepath.Dir(r.path(file)), 0o700), os.WriteFile(r.path(file), content, 0o600))
	}
	err := cmp.Or(r.Installed.Furnish(r.Folder, r.Solver.Command), write(plugin.Problem, r.Problem.Data))
	for file, content := range map[plugin.Placeholder][]byte{plugin.Start: r.Start, plugin.Parent: r.Parent, plugin.Mate: r.Mate} {
		if r.Solver.Uses(file) {
			err = cmp.Or(err, write(file, content))
		}
	}
	if len(r.files) > 0 {
		err = cmp.Or(err, os.MkdirAll(filepath.Join(r.Folder, outputFolder), 0o700))
	}
	return err
}

func sizeOf(folder string) (size int64) {
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		// The solver may remove a file during the walk.
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}

// Line is the task's command for a shell. It uses the names of the input files, and not their content.
func (t Task) Line() string {
	var words []string
	if t.Folder != "" {
		words = []string{"cd", quoted(t.Folder), "&&"}
	}
	r := newRun(t)
	for _, arg := range r.Solver.Fill(r.values) {
		words = append(words, quoted(arg))
	}
	if !r.Solver.Uses(plugin.Problem) {
		words = append(words, "<", quoted(r.values[plugin.Problem]))
	}
	return strings.Join(words, " ")
}

// quoted makes a shell read a word as it stands.
func quoted(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./=:,+@"
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
