package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"

	"github.com/evofarm/evofarm/configs"
)

// useServiceLog switches to the log of a command that runs for long with nobody watching.
func (o *output) useServiceLog(settings configs.Log) {
	var level slog.Level
	_ = level.UnmarshalText([]byte(cmp.Or(settings.Level, "info"))) // Package configs has checked the level.
	o.jsonLog = settings.Format == "json"
	if o.jsonLog {
		o.log = slog.New(slog.NewJSONHandler(o.stderr, &slog.HandlerOptions{Level: level, ReplaceAttr: asText}))
		o.console.out = consoleToLog{o.log}
	} else {
		o.log = slog.New(&logHandler{console: o.console, level: level, stamped: true})
		o.console.out = o.stderr
	}
}

// asText writes a duration, or anything else that has a text of its own, as the
// text log does.
func asText(_ []string, attribute slog.Attr) slog.Attr {
	switch value := attribute.Value.Any().(type) {
	case json.Number, json.Marshaler:
	case fmt.Stringer:
		attribute.Value = slog.StringValue(fmt.Sprint(value))
	}
	return attribute
}

// consoleToLog makes a log record of each line that is printed on the console.
type consoleToLog struct{ log *slog.Logger }

func (n consoleToLog) Write(text []byte) (int, error) {
	for line := range strings.Lines(string(text)) {
		n.log.Info(strings.TrimSuffix(line, "\n"))
	}
	return len(text), nil
}
