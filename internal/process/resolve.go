package process

import (
	"os/exec"
	"runtime"
	"slices"
	"strings"
)

// Resolve returns a command as this system must start it. So one manifest suits every worker.
func Resolve(args []string) []string {
	if runtime.GOOS != "windows" {
		return args
	}
	return slices.Concat(windowsProgram(args[0], exec.LookPath), args[1:])
}

// windowsProgram returns the words that take the place of a program's name on Windows.
func windowsProgram(name string, lookPath func(string) (string, error)) []string {
	if name != "python3" {
		// cmd.exe runs batch files, and takes a forward slash for the start of an option.
		return []string{strings.ReplaceAll(name, "/", `\`)}
	}
	// Python's installer makes no python3.exe. Those in WindowsApps may only open the Microsoft Store, so they come last.
	for _, python := range []string{"python3", "python"} {
		if path, err := lookPath(python); err == nil && !strings.Contains(strings.ToLower(path), `\microsoft\windowsapps\`) {
			return []string{python}
		}
	}
	if _, err := lookPath("py"); err == nil {
		return []string{"py", "-3"}
	}
	return []string{name}
}
