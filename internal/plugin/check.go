package plugin

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/evofarm/evofarm/games"
)

// The limits of a package, in bytes.
const (
	LargestFile    = 64 << 20
	LargestPackage = 256 << 20
)

const (
	maxFiles        = 1000
	maxSolvers      = 64
	maxThreads      = 1024
	maxNameLength   = 40
	maxPathLength   = 200
	maxTime         = 24 * time.Hour
	maxGrace        = 10 * time.Minute
	maxDecimals     = 18      // An int64 then has a digit before the point.
	moduleMegabytes = 4 << 10 // All that WebAssembly can address.
	maxMegabytes    = 4 << 20
)

// A keyError is a fault in the value of one of the manifest's keys, such as
// solvers[1].time. Read adds the line.
type keyError struct {
	key   string
	cause error
}

func (e *keyError) Error() string { return e.key + ": " + e.cause.Error() }
func (e *keyError) Unwrap() error { return e.cause }

// faults keeps the first fault that is added.
type faults struct{ first error }

func (f *faults) add(key string, cause error) {
	if cause != nil && f.first == nil {
		f.first = &keyError{key, cause}
	}
}

func (f *faults) require(holds bool, key, format string, args ...any) {
	if !holds {
		f.add(key, fmt.Errorf(format, args...))
	}
}

// Check verifies a package from any source: once it passes, unpacking it
// touches nothing outside its folder and takes bounded room.
func (p *Package) Check() error {
	if err := p.Manifest.check(); err != nil {
		return err
	}
	paths := make([]string, len(p.Files))
	var total int64
	for i, file := range p.Files {
		paths[i] = file.Path
		total += file.Size
		if err := errors.Join(checkPath(file.Path), checkSize(file.Path, file.Size, total, i+1)); err != nil {
			return err
		}
		if !isHash(file.Hash) {
			return fmt.Errorf("%s has no valid hash", file.Path)
		}
	}
	if !slices.Equal(paths, p.Manifest.paths()) {
		return errors.New("the package's files are not those that its manifest names")
	}
	return checkClashes(paths)
}

func isHash(text string) bool { return len(text) == 64 && strings.Trim(text, "0123456789abcdef") == "" }

// CheckName refuses what could not name a game or a solver in commands and config keys.
func CheckName(name string) error {
	if name == "" || len(name) > maxNameLength || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
		return fmt.Errorf("%.60q cannot be a name; use up to %d lower-case letters, digits and underscores", name, maxNameLength)
	}
	return nil
}

func (m Manifest) check() error {
	var f faults
	f.add("name", CheckName(m.Name))
	if m.HasRules() {
		m.checkRules(&f)
	} else {
		f.require(m.Split == nil && m.Join == nil && m.Render == nil && len(m.Problems) == 0 && m.AnswerEnding == "", "judge", "missing; a game needs a judge or a module")
		f.require(len(m.Solvers) > 0, "judge", "missing; give a judge or a module, or solvers for a built-in game")
	}
	f.require(m.Judge != nil || !m.ZeroIsValid, "zero_is_valid", "it needs a judge command")
	if m.ScorePattern != "" {
		f.require(m.Judge != nil, "score_pattern", "it needs a judge command")
		_, err := m.scorePattern()
		f.add("score_pattern", err)
	}
	f.require(len(m.Solvers) <= maxSolvers, "solvers", "there are %d; keep to %d", len(m.Solvers), maxSolvers)
	for i, solver := range m.Solvers {
		key := fmt.Sprintf("solvers[%d]", i)
		f.add(key+".name", CheckName(solver.Name))
		duplicate := slices.ContainsFunc(m.Solvers[:i], func(other Solver) bool { return other.Name == solver.Name })
		f.require(!duplicate, key+".name", "two solvers are named %s; rename one", solver.Name)
		solver.check(&f, key, solver.role())
		solver.checkParameters(&f, key)
		f.add(key+".command", solver.checkStages())
		f.require(1 <= solver.Threads && solver.Threads <= maxThreads, key+".threads", "give from 1 to %d", maxThreads)
		f.require(0 <= solver.Grace && solver.Grace <= maxGrace, key+".grace", "give from 0s to 10m")
	}
	return f.first
}

func (m Manifest) checkPlaceholders() error {
	var f faults
	for role, command := range m.gameCommands {
		f.add(role.name+".command", role.checkPlaceholders(command.Args))
	}
	for i, solver := range m.Solvers {
		f.add(fmt.Sprintf("solvers[%d].command", i), solver.role().checkPlaceholders(solver.Args))
	}
	return f.first
}

func (m Manifest) checkRules(f *faults) {
	f.require(m.Direction == games.Maximise || m.Direction == games.Minimise, "direction", "give maximise or minimise")
	f.require(0 <= m.Decimals && m.Decimals <= maxDecimals, "decimals", "give from 0 to %d", maxDecimals)
	f.require(len(m.Problems) > 0, "problems", `missing; give a pattern for the names of problem files, such as "*.txt"`)
	for _, pattern := range m.Problems {
		_, err := path.Match(pattern, "")
		f.require(err == nil && pattern != "" && !strings.Contains(pattern, "/"), "problems",
			`%.60q is not a pattern for a file's name; write it like "*.txt", with no folder`, pattern)
	}
	ending := m.AnswerEnding
	f.require(len(ending) > 1 && len(ending) <= maxNameLength && ending[0] == '.' && !strings.Contains(ending, "/") && checkPath("a"+ending) == nil,
		"answer_ending", "give a file ending with its dot, such as .answer")
	if m.Module != nil {
		checkLimits(f, "module", m.Module.Time, m.Module.Megabytes, moduleMegabytes)
	}
	for role, command := range m.gameCommands {
		command.check(f, role.name, role)
	}
	f.require(m.Split != nil || m.Join == nil, "join", "it needs a split command too")
	f.require(m.Join != nil || m.Split == nil, "split", "it needs a join command too")
	f.require(m.Combine == Sum || m.Combine == Mean, "combine", "give sum or mean")
	f.require(m.Split != nil || m.Combine == Sum, "combine", "it needs split and join commands")
	f.require(m.Split != nil || m.Unsolved == nil, "unsolved", "it needs split and join commands")
}

func (c Command) check(f *faults, key string, role role) {
	f.add(key+".command", role.checkArguments(c.Args))
	system, processor, _ := strings.Cut(c.Platform, "/")
	f.require(c.Platform == "" || slices.Contains(systems, system) && slices.Contains(processors, processor), key+".platform",
		"%.60q is not a platform; write any, or SYSTEM/PROCESSOR such as linux/amd64, darwin/arm64 or windows/amd64", c.Platform)
	checkLimits(f, key, c.Time, c.Megabytes, maxMegabytes)
}

func checkLimits(f *faults, key string, limit time.Duration, megabytes, limitMegabytes int) {
	f.require(time.Millisecond <= limit && limit <= maxTime, key+".time", "give from 1ms to 24h")
	f.require(1 <= megabytes && megabytes <= limitMegabytes, key+".memory", "give from 1MB to %dGB", limitMegabytes>>10)
}

// checkPath accepts what names a file within a folder on every system.
func checkPath(name string) error {
	switch {
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) || len(name) > maxPathLength:
		return fmt.Errorf("%.60q is not a printable path of up to %d bytes; rename the file", name, maxPathLength)
	case strings.ContainsAny(name, `\:`):
		return fmt.Errorf("%s has a backslash or a colon; write paths within the folder, with forward slashes", name)
	case name == "." || !fs.ValidPath(name) || !filepath.IsLocal(name):
		return fmt.Errorf("%q is not within the package's folder; copy it there", name)
	}
	return nil
}

// checkSize takes one file's size, and the total size and count of all files so far.
func checkSize(name string, size, total int64, count int) error {
	switch {
	case size < 0 || size > LargestFile:
		return tooLarge(name)
	case total > LargestPackage:
		return fmt.Errorf("with %s the package is larger than the limit of %d MB; name fewer files", name, LargestPackage>>20)
	case count > maxFiles:
		return fmt.Errorf("with %s the package has more than %d files; name fewer, or put them in an archive", name, maxFiles)
	}
	return nil
}

func tooLarge(name string) error {
	return fmt.Errorf("%s is larger than the limit of %d MB; compress or divide it", name, LargestFile>>20)
}

// checkClashes finds paths that would collide on a disk that ignores case or normalises Unicode.
func checkClashes(paths []string) error {
	fold := func(name string) string { return strings.ToLower(norm.NFC.String(name)) }
	taken := map[string]string{}
	for _, name := range paths {
		if other, clash := taken[fold(name)]; clash {
			return fmt.Errorf("%s and %s are one file on some systems; rename one", other, name)
		}
		taken[fold(name)] = name
	}
	for _, name := range paths {
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if other, clash := taken[fold(folder)]; clash {
				return fmt.Errorf("%s is both a file and the folder of %s; rename one", other, name)
			}
		}
	}
	return nil
}
