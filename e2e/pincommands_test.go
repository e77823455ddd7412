//go:build unix

package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

var (
	flagLine    = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--?[\w-]+)( \S+)?  `)
	contestList = regexp.MustCompile(`with a contest: ([\w, ]+)`)
	// choiceList matches the choices that an error offers in the place of a wrong word.
	choiceList = regexp.MustCompile(`(?:one of |a preset \()([\w{}]+(?:, [\w{}]+)*)`)
)

func listIn(pattern *regexp.Regexp, text string) []string {
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	return slices.DeleteFunc(strings.Split(match[1], ", "), func(word string) bool { return word == "or" })
}

// commandFacts takes a command's flags from its help, and its subcommands from its completion.
func (s *sandbox) commandFacts(f facts, words ...string) {
	name := strings.TrimSpace("evofarm " + strings.Join(words, " "))
	f.add("%s", name)
	help := s.run(append(words, "--help")...).exits(0).stdout
	_, flags, _ := strings.Cut(help, "\nFlags:")
	for _, flag := range flagLine.FindAllStringSubmatch(flags, -1) {
		if flag[2] == "--help" {
			continue
		}
		if flag[1] != "" {
			f.add("%s %s is %s", name, flag[1], flag[2])
		}
		if flag[3] != "" {
			flag[2] += " VALUE"
		}
		f.add("%s %s", name, flag[2])
	}
	children := listIn(contestList, help)
	if strings.Contains(help, name+" [command]") {
		for line := range strings.Lines(s.run(slices.Concat([]string{"__complete"}, words, []string{""})...).stdout) {
			if child, _, ok := strings.Cut(line, "\t"); ok && child != "help" {
				children = append(children, child)
			}
		}
	}
	for _, child := range children {
		s.commandFacts(f, slices.Concat(words, []string{child})...)
	}
}

func (s *sandbox) configFacts(f facts) {
	// With a setting given, the command looks for no farm.
	report := decode[struct{ Settings json.RawMessage }](s.with("EVOFARM_TOKEN=").run("config", "--set", "threads=1", "--json").exits(0))
	var add func(key string, value json.RawMessage)
	add = func(key string, value json.RawMessage) {
		var section map[string]json.RawMessage
		if json.Unmarshal(value, &section) != nil {
			f.add("key %s %s", key[1:], jsonKind(value))
		}
		for name, child := range section {
			add(key+"."+name, child)
		}
	}
	add("", report.Settings)
	s.write("hall.map", hall)
	for _, name := range listIn(choiceList, s.run("solve", "hall.map", "--strategy", "no_such_name").exits(2).stderr) {
		f.add("strategy %s", name)
	}
	for _, name := range listIn(choiceList, s.run("config", "--config", "no_such_name").exits(2).stderr) {
		f.add("preset %s", name)
	}
}

// manifestFacts learns the keys and placeholders from the errors for unknown ones.
func (s *sandbox) manifestFacts(f facts) {
	refusal := func(manifest string) string {
		s.write("game.yaml", manifest)
		return s.run("game", "check", ".").stderr
	}
	var probe func(section, before, after string)
	probe = func(section, before, after string) {
		_, advice, _ := strings.Cut(refusal(before+"{no_such_key: 1}"+after), "unknown key")
		for _, key := range listIn(choiceList, advice) {
			f.add("key %s%s", section, key)
			probe(section+key+".", before+"{"+key+": ", "}"+after)
			probe(section+key+"[].", before+"{"+key+": [", "]}"+after)
		}
	}
	probe("", "", "")
	const manifest = "{name: a, direction: maximise, problems: '*.a', answer_ending: .b, judge: 'judge {problem}', " +
		"split: 'split {parts}', join: 'join {parts}', render: 'render {answer}', solvers: [{name: a, command: 'solver {problem}'}]}"
	for _, role := range []string{"judge", "split", "join", "render", "solver"} {
		for _, placeholder := range listIn(choiceList, refusal(strings.Replace(manifest, "'"+role, "'"+role+" {no_such_name}", 1))) {
			f.add("placeholder %s for %s", placeholder, role)
		}
	}
}

// copyFixture gives the sandbox the released module in ladder/, and the examples.
func (s *sandbox) copyFixture() {
	check(s.t, os.CopyFS(s.path("ladder"), os.DirFS("testdata/version1/ladder")))
	check(s.t, os.CopyFS(s.path("examples"), os.DirFS("../examples")))
	s.write("hall.map", hall)
	s.write("hall.route", bestRoute)
	s.write("pi.climb", "232")
}

// abiFacts lists the functions of the released module, which uses all of version 1 and
// holds the records' layouts, and the declarations in the header that new writes.
func (s *sandbox) abiFacts(f facts) {
	s.copyFixture()
	s.run("score", "ladder/pi.rungs", "pi.climb", "--game", "ladder").exits(0).prints("19")
	runtime := wazero.NewRuntimeWithConfig(s.t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer func() { check(s.t, runtime.Close(s.t.Context())) }()
	module, err := runtime.CompileModule(s.t.Context(), []byte(s.read("ladder/ladder.wasm")))
	check(s.t, err)
	spell := func(types []api.ValueType) (text string) {
		for _, t := range types {
			text += " " + api.ValueTypeName(t)
		}
		return text
	}
	for _, function := range slices.AppendSeq(module.ImportedFunctions(), maps.Values(module.ExportedFunctions())) {
		signature := spell(function.ParamTypes()) + " ->" + spell(function.ResultTypes())
		if from, name, imported := function.Import(); imported {
			f.add("imports are from %q", from)
			f.add("import %s:%s", name, signature)
		}
		for _, name := range function.ExportNames() {
			f.add("export %s:%s", name, signature)
		}
	}
	s.run("new", "mine", "--lang", "c").exits(0)
	for _, match := range regexp.MustCompile(`(\w+ \*?)EVO_(EXPORT|IMPORT)\((\w+)\)\((.*?)\)`).FindAllStringSubmatch(s.read("mine/evofarm.h"), -1) {
		parameterTypes := regexp.MustCompile(`(\*| )\w+(,|$)`).ReplaceAllString(strings.ReplaceAll(match[4], ", ", ","), "$1$2")
		f.add("evofarm.h: %s %s%s(%s)", strings.ToLower(match[2]), match[1], match[3], strings.TrimSpace(strings.ReplaceAll(parameterTypes, " ,", ",")))
	}
}

// reportFacts runs each command that has --json.
func (s *sandbox) reportFacts(f facts) {
	s.copyFixture()
	s.write("bad.route", "?")
	s.write("known.tsv", "hall\t144\n")
	report := func(command, args string) {
		output := s.run(strings.Fields(command + " " + args + " --json")...)
		f.addJSON(command+": $", decode[json.RawMessage](output))
	}
	report("version", "")
	report("config", "--set threads=1")
	report("score", "hall.map hall.route")
	report("solve", "hall.map --steps 2000 --seed 1 --data solved")
	report("bench", "hall.map --steps 2000 --seed 1 --known known.tsv")
	report("compare", "default evobot hall.map --runs 2 --time 50ms")
	report("tune", "hall.map --time 1s")
	report("match", "halite")
	report("match", "orbit")
	report("match", "halite claims false --games 1 --seed 1 --with size=12")
	report("match", "orbit rgb false --games 2 --seed 1")
	report("game check", "ladder ladder/pi.rungs")
	farm := s.coordinator()
	report("health", farm.api)
	report("invite", "")
	report("game push", "ladder")
	report("game list", "")
	report("add", "hall.map ladder/pi.rungs")
	report("import", "hall.route no_such.route")
	report("config set", "priority=2")
	report("config unset", "priority")
	s.write("submit.yaml", "submit.command: echo 145")
	report("submit", "--config submit.yaml --dry-run")
	report("submit", "--config submit.yaml")
	report("status", "")
	report("pull", "")
	report("backup", "farm.zip")
	report("restore", "farm.zip")
	report("revoke", "hall")
	report("pull", "")
	report("remove", "hall")
	farm.stop(os.Interrupt).exits(0)
	report("reset", "")
	s.addTypes(f, "/internal/api", map[string]string{
		"status: $": "Status", "solve: $.problems[]": "ProblemStatus", "add: $.problems[]": "ProblemStatus", "add: $.problems[].change": "Change",
		"bench: $.problems[].rest": "Rest", "config set: $": "ConfigStatus", "config unset: $": "ConfigStatus", "game list: $.games[]": "GameStatus",
		"submit: $.sent[]": "Sent", "submit: $.unsent[]": "QueuedAnswer",
		"game push: $": "Pushed", "revoke: $": "Revoked", "restore: $.problems[]": "Restored", "restore: $.games[]": "RestoredGame",
	})
	s.addTypes(f, "/internal/export", map[string]string{"pull: $.answers[].action": "Action", "solve: $.problems[].action": "Action"})
	s.addTypes(f, "/internal/bench", map[string]string{"compare: $.verdict": "Verdict"})
	s.addRare(f, "submit: $.closed string", "bench: $.problems[].ancestor string", "bench: $.problems[].interrupted boolean",
		"game check: $.checks[].part string", "game check: $.checks[].detail string", "invite: $.warnings[] string",
		"health: $.warnings array", "health: $.warnings[] string", "score: $.warnings array", "score: $.warnings[] string", "tune: $.comparison object", "tune: $.changes[] object",
		"tune: $.changes[].key string", "tune: $.changes[].from number", "tune: $.changes[].to number",
		"compare: $.problems[].a.mean number", "compare: $.problems[].b.mean number",
		"compare: $.problems[].a.scores[] number", "compare: $.problems[].b.scores[] number")
}
