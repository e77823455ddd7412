package cli

import (
	"context"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/evofarm/evofarm/internal/text/printable"
)

// A logHandler writes each record as one line for people to read.
type logHandler struct {
	console *console
	level   slog.Level
	// stamped lines start with the time.
	stamped bool

	// group and attributes are already formatted.
	group, attributes string
}

func (h *logHandler) Enabled(_ context.Context, level slog.Level) bool { return level >= h.level }

func (h *logHandler) Handle(_ context.Context, record slog.Record) error {
	var line strings.Builder
	if h.stamped {
		line.WriteString(record.Time.Format(time.DateTime) + " ")
	}
	switch {
	case record.Level >= slog.LevelError:
		line.WriteString("error: ")
	case record.Level >= slog.LevelWarn:
		line.WriteString("warning: ")
	}
	line.WriteString(record.Message + h.attributes)
	for attribute := range record.Attrs {
		line.WriteString(h.format(attribute))
	}
	h.console.print(line.String())
	return nil
}

func (h *logHandler) format(attribute slog.Attr) string {
	value := attribute.Value.Resolve().String()
	if value == "" || strings.ContainsAny(value, ` "=`) || printable.Text(value) != value {
		value = strconv.Quote(value)
	}
	return " " + h.group + attribute.Key + "=" + value
}

func (h *logHandler) WithAttrs(attributes []slog.Attr) slog.Handler {
	next := *h
	for _, attribute := range attributes {
		next.attributes += h.format(attribute)
	}
	return &next
}

func (h *logHandler) WithGroup(name string) slog.Handler {
	next := *h
	next.group += name + "."
	return &next
}
