package configs

import (
	"bytes"
	"fmt"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/text/pattern"
	"github.com/evofarm/evofarm/internal/text/textcheck"
)

// File names the config file or preset that the settings came from, if any.
func (c *Config) File() string { return c.file.name }

// FileContent is what the config file held. It is not ok for a preset, or no file.
func (c *Config) FileContent() (content []byte, ok bool) {
	return c.file.data, c.file.name != "" && !c.file.preset
}

// Reload returns the settings with new content for the file. Keys that are read
// only at the start keep their values, and are listed in NeedRestart.
func (c *Config) Reload(content []byte) (*Config, error) {
	if len(bytes.TrimSpace(games.PlainText(content))) == 0 {
		return nil, fmt.Errorf("%s: is empty, so saving it may have failed; to go back to the defaults, leave a comment in it", c.file.name)
	}
	next := *c
	checker := &checker{keyIndex: c.keyIndex}
	next.file.data = content
	next.NeedRestart = nil
	_, next.forced = checker.readForced(c.sources)
	if err := checker.layer(&next, checker.readDocument(next.file)); err != nil {
		return nil, err
	}
	if heading, line := emptyEnding(content); heading != "" {
		if before, _ := emptyEnding(c.file.data); heading != before {
			return nil, fmt.Errorf("%s: %s: the file ends with this section empty, so it may be only half written; fill it in, or delete the line", c.file.place(line), heading)
		}
	}
	for i, before := range c.inForce {
		if before.key.scope == perRun && before.value.yaml != next.inForce[i].value.yaml {
			next.inForce[i] = before
			next.NeedRestart = append(next.NeedRestart, before.key.name)
		}
	}
	next.derive((*key).live)
	return &next, nil
}

var lastHeading = pattern.Lazy(`(?m)^[ \t]*(?:([\w.]+):|\[([\w.]+)\])\s*\z`)

// emptyEnding finds a section's heading with nothing after it. A file that is
// cut off there is valid, and would put all the rest back to the defaults.
func emptyEnding(content []byte) (heading string, line int) {
	text := games.PlainText(content)
	at := lastHeading().FindSubmatchIndex(text)
	if at == nil {
		return "", 0
	}
	return string(lastHeading().Expand(nil, []byte("$1$2"), text, at)), textcheck.LineAt(text, at[0])
}
