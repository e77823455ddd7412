package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"strings"

	"github.com/evofarm/evofarm/internal/input"
	"github.com/evofarm/evofarm/internal/text/printable"
	"github.com/spf13/cobra"
)

// An output is what a command prints, and the exit code that follows from its errors.
type output struct {
	stdout, stderr io.Writer
	console        *console
	log            *slog.Logger
	// asJSON is set by --json. jsonLog means that standard error has only JSON records.
	asJSON, jsonLog bool
	// exitCode is the highest among those of the errors so far.
	exitCode int
}

func newOutput(stdout, stderr io.Writer) *output {
	o := &output{stdout: stdout, stderr: stderr, console: &console{out: stderr}}
	o.log = slog.New(&logHandler{console: o.console, level: slog.LevelWarn})
	return o
}

func (o *output) jsonFlag(command *cobra.Command) {
	command.Flags().BoolVar(&o.asJSON, "json", false, "print the result as JSON")
}

// report prints a command's result: as JSON if that was asked for, else as lines.
func report[Result any](o *output, result Result, lines []string) error {
	if o.asJSON {
		encoder := json.NewEncoder(o.stdout)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(result)
	}
	return o.printLines(lines)
}

func (o *output) printLines(lines []string) error {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(printable.Text(line) + "\n")
	}
	_, err := io.WriteString(o.stdout, text.String())
	return err
}

func (o *output) warn(warnings ...string) {
	for _, warning := range warnings {
		o.log.Warn(warning)
	}
}

func (o *output) warnAbout(subject string, warnings []string) {
	for _, warning := range warnings {
		o.log.Warn(subject + ": " + warning)
	}
}

func (o *output) warnOf(in input.Source, warnings []string) { o.warnAbout(in.Label(), warnings) }

// printNow prints a part of a result, or shows it as progress if the result is JSON.
func (o *output) printNow(line string) {
	if o.asJSON {
		o.console.print(line)
	} else {
		fmt.Fprintln(o.stdout, printable.Text(line))
	}
}

// noteSkipped says which files of folders were passed over, if any were.
func (o *output) noteSkipped(skipped []input.Source, why string) {
	if len(skipped) > 0 {
		o.console.print(input.SkippedNote(skipped, why))
	}
}

// fileReporter prints the files that are left out, and makes an unusable one a failure.
func (o *output) fileReporter() input.Reporter {
	return input.Reporter{Refuse: o.fail, Note: func(line string) { o.console.print(line) }}
}
