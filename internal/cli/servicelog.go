package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"

	"github.com/evofarm/evofarm/configs"
)

// A logMode is what has been decided about a command's log.
type logMode struct {
	// unsettled is set from the start of a service until its config is loaded.
	unsettled bool
	json      bool
}

// logAsService suits a command that runs for long with nobody watching. It heeds
// a flag or variable for the format at once, as the config may not load.
func (a *app) logAsService() {
	early := configs.Log{Format: a.variable("EVOFARM_LOG_FORMAT")}
	for _, setting := range a.settings {
		if setting.Key == "log.format" {
			early.Format = setting.Value
		}
	}
	a.setServiceLog(early)
	a.logMode.unsettled = true
}

// followLogSettings applies the first config that a service loads.
func (a *app) followLogSettings(settings configs.Log) {
	if a.logMode.unsettled {
		a.setServiceLog(settings)
	}
}

func (a *app) setServiceLog(settings configs.Log) {
	var level slog.Level
	_ = level.UnmarshalText([]byte(cmp.Or(settings.Level, "info"))) // Package configs has checked it.
	a.logMode = logMode{json: settings.Format == "json"}
	if a.logMode.json {
		a.log = slog.New(slog.NewJSONHandler(a.Stderr, &slog.HandlerOptions{Level: level, ReplaceAttr: asText}))
		a.console.out = noteLog{a.log}
	} else {
		a.log = slog.New(&logHandler{console: a.console, level: level, stamped: true})
		a.console.out = a.Stderr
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

// A noteLog makes a record of each line that is printed on the console.
type noteLog struct{ log *slog.Logger }

func (n noteLog) Write(text []byte) (int, error) {
	for line := range strings.Lines(string(text)) {
		n.log.Info(strings.TrimSuffix(line, "\n"))
	}
	return len(text), nil
}
