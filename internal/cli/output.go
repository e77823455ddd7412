package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// report prints a command's result: as JSON if that was asked for, else as lines.
func report[Result any](a *app, result Result, lines []string) error {
	if a.asJSON {
		encoder := json.NewEncoder(a.Stdout)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(result)
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(printable(line) + "\n")
	}
	_, err := io.WriteString(a.Stdout, text.String())
	return err
}

func (a *app) warn(warnings ...string) {
	for _, warning := range warnings {
		a.log.Warn(warning)
	}
}

func (a *app) warnAbout(subject string, warnings []string) {
	for _, warning := range warnings {
		a.log.Warn(subject + ": " + warning)
	}
}

func (a *app) warnOf(in input, warnings []string) { a.warnAbout(in.label(), warnings) }

// printNow prints a part of a result, or shows it as progress if the result is JSON.
func (a *app) printNow(line string) {
	if a.asJSON {
		a.console.print(line)
	} else {
		fmt.Fprintln(a.Stdout, printable(line))
	}
}
