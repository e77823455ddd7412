package plugin

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/text/pattern"
)

// includeArguments adds to a command's files those that its arguments name, alone or after an "=". Such a path may
// have backslashes. It is stored with forward slashes, which work on every system.
func (s *source) includeArguments(c *Command) error {
	for i, written := range c.Args {
		arg := strings.ReplaceAll(written, `\`, "/")
		option := ""
		if before, after, isOption := strings.Cut(arg, "="); isOption && !s.hasFile(arg) {
			option = written[:len(before)+1]
			arg = after
		}
		if absolutePath().MatchString(arg) || len(placeholdersOf(arg)) > 0 {
			continue
		}
		isProgramPath := i == 0 && strings.Contains(arg, "/")
		// Compilers on Windows add the ending by themselves.
		if isProgramPath && !s.hasFile(arg) && s.hasFile(arg+".exe") {
			arg += ".exe"
		}
		// Only "../" surely leads out of the folder. A text such as ..\d may be a regular expression.
		mustBeFile := strings.HasPrefix(path.Clean(written[len(option):]), "../") || isProgramPath || i == 1 && isScript(written)
		if !mustBeFile && !s.hasFile(arg) {
			continue
		}
		name, err := s.include(arg)
		if err != nil {
			return err
		}
		c.Files = append(c.Files, name)
		c.Args[i] = option + arg
		if i == 0 {
			c.Args[0] = "./" + name // A bare name would be looked for on the PATH.
			if err := s.markProgram(name); err != nil {
				return err
			}
		}
	}
	return nil
}

// absolutePath matches those of Windows too, since a package may be read on one system and run on another.
var absolutePath = pattern.Lazy(`^([A-Za-z]:)?/`)

// isScript recognises an interpreter's argument, so that a misspelt script is reported before any run.
func isScript(arg string) bool {
	return !strings.Contains(arg, "=") && slices.Contains([]string{".py", ".sh", ".js", ".rb", ".pl", ".lua", ".jl"}, path.Ext(arg))
}

// hasFile reports whether the folder has a file of that name, or a broken link on the way to that name.
func (s *source) hasFile(name string) bool {
	name = path.Clean(name)
	if !fs.ValidPath(name) {
		return false
	}
	if info, err := fs.Stat(s.folder, name); err == nil {
		return !info.IsDir()
	}
	for ; name != "."; name = path.Dir(name) {
		if _, err := fs.Lstat(s.folder, name); err == nil {
			_, err = fs.Stat(s.folder, name)
			return err != nil
		}
	}
	return false
}

// markProgram makes a file executable, which it is not when it comes from Windows or a zip.
func (s *source) markProgram(name string) error {
	file := s.files[name]
	file.Executable = true
	s.files[name] = file
	line, _, _ := bytes.Cut(s.contents[file.Hash], []byte("\n"))
	if bytes.HasPrefix(line, []byte("\uFEFF#!")) || bytes.HasPrefix(line, []byte("#!")) && bytes.HasSuffix(line, []byte("\r")) {
		return fmt.Errorf("the #! line of %s has a Windows line ending or byte order mark; save it without, or name its interpreter first", name)
	}
	return nil
}
