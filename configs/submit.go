package configs

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

const submitSection = "submit"

// Submit is the settings of the command submit. No farm takes them, or gives them out.
type Submit struct {
	// The commands are nil unless they are given. Each is a text or a list, which only submit reads.
	Command, Poll, Leaderboard *yaml.Node

	Interval, ProblemInterval         time.Duration
	PollInterval, LeaderboardInterval time.Duration
	Timeout                           time.Duration
	// Limit and Deadline are zero if there is none.
	Limit    int
	Deadline time.Time
}

func submitKeys() []key {
	const day = 24 * time.Hour
	return []key{
		{"submit.command", "", local, command(func(f fields) **yaml.Node { return &f.Submit.Command }),
			"Command with which submit sends an answer to the contest, such as: python3 send.py {name} {answer}"},
		{"submit.interval", "1s", local, duration(day, func(f fields) *time.Duration { return &f.Submit.Interval }),
			"Pause between any two submissions."},
		{"submit.problem_interval", "0s", local, durationFrom(0, day, func(f fields) *time.Duration { return &f.Submit.ProblemInterval }),
			"Pause between two submissions for one problem."},
		{"submit.limit", "0", local, whole(0, 1e9, func(f fields) *int { return &f.Submit.Limit }),
			"Limit on the number of submissions from the whole farm, including those that failed. 0 means no limit."},
		{"submit.deadline", "", local, instant(func(f fields) *time.Time { return &f.Submit.Deadline }),
			"Time after which nothing is sent, such as " + exampleInstant + ". Empty means none."},
		{"submit.timeout", "1m", local, duration(time.Hour, func(f fields) *time.Duration { return &f.Submit.Timeout }),
			"Time limit for each command in this section."},
		{"submit.poll", "", local, command(func(f fields) **yaml.Node { return &f.Submit.Poll }),
			"Command that asks the contest for the result of a pending answer. It gets the answer's {ticket}."},
		{"submit.poll_interval", "10s", local, duration(day, func(f fields) *time.Duration { return &f.Submit.PollInterval }),
			"Pause before the contest is asked about the same ticket again."},
		{"submit.leaderboard", "", local, command(func(f fields) **yaml.Node { return &f.Submit.Leaderboard }),
			"Command that prints the best known scores. submit --watch writes them to the file that the key known names."},
		{"submit.leaderboard_interval", "5m", local, duration(day, func(f fields) *time.Duration { return &f.Submit.LeaderboardInterval }),
			"Pause between two runs of the leaderboard command."},
	}
}

// command is masked like a secret, since its arguments may have the contest's key.
func command(field func(fields) **yaml.Node) parser {
	return func(n *yaml.Node) (value, error) {
		v := value{yaml: `""`, json: jsonText(""), store: func(fields) {}}
		switch kind := kindOf(n); {
		case kind == emptyNode, n.Value == "" && (kind == untypedNode || kind == textNode):
			return v, nil
		case kind == untypedNode:
			return value{}, errors.New("is read only from a config file; put it there, and name the file with --config")
		case kind != textNode && kind != listNode:
			return value{}, wrongType(n, "a command line, or a list of its arguments")
		}
		v.masked = mask
		v.store = func(f fields) { *field(f) = n }
		return v, nil
	}
}

const exampleInstant = "2027-07-12T12:00:00Z"

// instant demands a time zone, since a contest's is seldom the user's.
func instant(field func(fields) *time.Time) parser {
	return func(n *yaml.Node) (value, error) {
		text, err := readText(n)
		if err != nil {
			return value{}, err
		}
		var at time.Time
		if text != "" {
			if at, err = time.Parse(time.RFC3339, text); err != nil {
				return value{}, fmt.Errorf("%q is not a time with a zone; write it like %q, or end it with an offset such as +02:00", clip(text), exampleInstant)
			}
		}
		return value{yaml: fmt.Sprintf("%q", text), json: jsonText(text), store: func(f fields) { *field(f) = at }}, nil
	}
}

// ErrLocal is why a farm does not take a key of submit.
var ErrLocal = errors.New("a farm does not accept the keys of submit; put it in the config file on the machine that submits")

// IsLocal reports whether a key is one of submit's.
func IsLocal(key string) bool {
	section, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(key)), ".")
	return section == submitSection
}

// WithoutLocal returns the settings that a farm may list.
func (c *Config) WithoutLocal() *Config {
	next := *c
	next.Submit = Submit{}
	next.inForce = slices.DeleteFunc(slices.Clone(c.inForce), func(a assignment) bool { return a.key.scope == local })
	return &next
}

// HasLocalKey reports whether a text would set a key of submit, if it were saved as a config file in any format.
func (c *Config) HasLocalKey(text []byte) (found bool) {
	for _, ending := range []string{".yaml", ".json", ".toml"} {
		f := file{ending: ending, data: text}
		if root, fault := f.parse(); fault == nil {
			reader := documentReader{&checker{keyIndex: c.keyIndex}, f}
			reader.eachKey(root, "", func(given fileKey) { found = found || IsLocal(given.name) })
		}
	}
	return found
}
