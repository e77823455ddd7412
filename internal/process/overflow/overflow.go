// Package overflow traces a stack overflow in a game to its problem, and keeps it from coming back.
//
// Go cannot recover from a stack overflow. So a goroutine that runs a game has labels, Go writes them
// to a file as the process dies, and the next process reads that file.
package overflow

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"runtime/pprof"
	"strconv"
	"strings"
	"sync"

	"github.com/evofarm/evofarm/internal/text/pattern"
)

// A Task is one use of a game's code.
type Task struct {
	// Action is a word such as "judging". Version tells the problem's revisions apart.
	Action, Problem, Version string
	// Detail is for the user only. It may be empty.
	Detail string
}

func (t Task) key() string {
	return strings.Join([]string{t.Action, t.Problem, t.Version, build()}, " ")
}

func (t Task) String() string { return strings.TrimSpace(t.Action + " " + t.Problem + " " + t.Detail) }

// build changes when the program is built again, as it is after the game is mended.
var build = sync.OnceValue(func() string {
	program, _ := os.Executable() // Stat then fails.
	info, err := os.Stat(program)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), "-", info.ModTime().UnixNano())
})

// earlier has an error for the key of each task that has overflowed. Like Go's crash output, it belongs to the process.
var earlier sync.Map

// Guard calls work, unless the same action on the same problem has overflowed in this build.
func Guard(task Task, work func() error) (err error) {
	key := task.key()
	if cause, found := earlier.Load(key); found {
		return cause.(error)
	}
	pprof.Do(context.Background(), pprof.Labels("evofarm", task.String(), "key", key), func(context.Context) { err = work() })
	return err
}

// culprit matches the start of Go's report of a stack overflow: the runtime's own stack, and then the goroutine.
var culprit = pattern.Lazy(`(?m)^runtime\.newstack\(\)\n(?:.+\n)*\ngoroutine .* labels:\{"evofarm": (".*"), "key": (".*")\}\]:$`)

// maxFileSize bounds the file, which other crashes fill too.
const maxFileSize = 16 << 20

// Watch reads the overflows in a file, and has Go add any crash to it until stop is called. Processes may share the file.
func Watch(path string, log *slog.Logger) (stop func()) {
	const showLabels = "tracebacklabels=1"
	if settings := os.Getenv("GODEBUG"); !strings.Contains(settings, showLabels) {
		_ = os.Setenv("GODEBUG", strings.TrimPrefix(settings+","+showLabels, ",")) // The name is valid.
	}
	crashes, _ := os.ReadFile(path) // It may not exist yet.
	for _, match := range culprit().FindAllStringSubmatch(string(crashes), -1) {
		task, _ := strconv.Unquote(match[1]) // Go has quoted both.
		key, _ := strconv.Unquote(match[2])
		cause := fmt.Errorf("the game overflowed its stack while %s, which killed the process; fix the game, or delete %s and restart to try again", task, path)
		if !strings.HasSuffix(key, " "+build()) {
			continue
		}
		if _, known := earlier.LoadOrStore(key, cause); !known {
			log.Warn("a problem is left out", "error", cause)
		}
	}

	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if len(crashes) > maxFileSize {
		flags |= os.O_TRUNC
	}
	file, err := os.OpenFile(path, flags, 0o600)
	if err == nil {
		err = debug.SetCrashOutput(file, debug.CrashOptions{})
		_ = file.Close() // Go has its own descriptor.
	}
	if err != nil {
		log.Debug("crashes will not be recorded", "error", err)
	}
	return func() { _ = debug.SetCrashOutput(nil, debug.CrashOptions{}) } // It cannot fail with no file.
}
