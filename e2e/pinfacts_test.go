//go:build unix

package e2e

import (
	"encoding/json"
	"go/ast"
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/evofarm/evofarm/internal/cli"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/search"
)

func commandsUnder(command *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{command}
	for _, child := range command.Commands() {
		all = append(all, commandsUnder(child)...)
	}
	return all
}

func (c *codebase) commands() facts {
	f := facts{}
	for _, command := range commandsUnder(cli.Commands()) {
		name := command.CommandPath()
		f.add("%s", name)
		for _, alias := range command.Aliases {
			f.add("%s is also called %s", name, alias)
		}
		command.InitDefaultVersionFlag()
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			f.add("%s --%s%s", name, flag.Name, operand(flag.Value.Type()))
			if flag.Shorthand != "" {
				f.add("%s -%s is --%s", name, flag.Shorthand, flag.Name)
			}
		})
	}
	for _, game := range c.importable() {
		if path.Dir(game) == modulePath+"/games" {
			f.addContest(c.source(game))
		}
	}
	return f
}

// operand is all that a user sees of a flag's type.
func operand(kind string) string {
	if kind == "bool" {
		return ""
	}
	return " VALUE"
}

// addContest takes a flag's type from the name of what makes it: its value's
// constructor, a method of the FlagSet, or a closure beside that.
func (f facts) addContest(game *source) {
	for _, function := range game.functions {
		if function.Name.Name == "Enter" {
			f.add("evofarm contest %s", game.Name())
		}
		hasFlags := false
		for expression := range nodesOf[*ast.CallExpr](function) {
			call := game.call(expression)
			hasFlags = hasFlags || strings.HasSuffix(call.name, "arguments.NewContest")
			_, closure := call.callee.(*types.Var)
			named := slices.IndexFunc(call.Args, func(e ast.Expr) bool { return game.text(e) != "" })
			if !hasFlags || named < 0 || !closure && !strings.Contains(call.name, "pflag.FlagSet)") {
				continue
			}
			name := game.text(call.Args[named])
			maker := call.callee
			if value, ok := call.Args[0].(*ast.CallExpr); ok {
				maker = game.call(value).callee
			}
			kind, _, _ := strings.Cut(maker.Name(), "Var")
			f.add("evofarm contest %s %s%s%s", game.Name(), "--"[:min(2, len(name))], name, operand(strings.ToLower(kind)))
		}
	}
}

// reports follows each command that has --json from its declaration to the values that it prints.
func (c *codebase) reports(s *sandbox) facts {
	f := facts{}
	code := c.source(modulePath + "/internal/cli")
	uses := map[ast.Node]string{}
	for _, function := range code.functions {
		for field := range nodesOf[*ast.KeyValueExpr](function) {
			if types.ExprString(field.Key) == "Use" {
				uses[function] = code.text(field.Value)
			}
		}
	}
	elsewhere := func(node ast.Node) bool {
		branch, ok := node.(*ast.IfStmt)
		return uses[node] != "" || ok && types.ExprString(branch.Cond) == "!a.asJSON"
	}
	for _, command := range commandsUnder(cli.Commands()) {
		before := len(f)
		for function, use := range uses {
			if use != command.Use || command.Flag("json") == nil {
				continue
			}
			for _, call := range code.callsFrom(function, elsewhere) {
				if call.name == "report" {
					f.addJSON(strings.TrimPrefix(command.CommandPath(), "evofarm ")+": $", call.instance, "")
				}
			}
		}
		if command.Flag("json") != nil && len(f) == before {
			c.t.Errorf("no report was found for %s --json", command.CommandPath())
		}
	}
	for field, value := range defaultConfig(s) {
		f.add("config: $.%s %s", field, jsonKind(value))
	}
	return f
}

// defaultConfig gives a setting, so that the command looks for no farm.
func defaultConfig(s *sandbox) map[string]json.RawMessage {
	return decode[map[string]json.RawMessage](s.run("config", "--set", "threads=1", "--json").exits(0))
}

func jsonKind(value json.RawMessage) string {
	if kind, ok := map[byte]string{'{': "object", '[': "array", '"': "string", 't': "boolean", 'f': "boolean", 'n': "null"}[value[0]]; ok {
		return kind
	}
	return "number"
}

func configKeys(s *sandbox) facts {
	f := facts{}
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
	add("", defaultConfig(s)["settings"])
	for _, name := range search.Names() {
		f.add("strategy %s", name)
	}
	presets, _ := filepath.Glob("../configs/presets/*.yaml") // The pattern is sound.
	for _, preset := range presets {
		f.add("preset %s", strings.TrimSuffix(filepath.Base(preset), ".yaml"))
	}
	return f
}

// manifestKeys learns a section's keys from the reader, which lists them when it meets an unknown one.
func (c *codebase) manifestKeys(s *sandbox) facts {
	f := facts{}
	var probe func(section, before, after string)
	probe = func(section, before, after string) {
		s.write(plugin.ManifestName, before+"{no_such_key: 1}"+after)
		_, _, err := plugin.Read(s.folder)
		if _, keys, isSection := strings.Cut(err.Error(), "unknown key; use one of "); isSection {
			for key := range strings.SplitSeq(keys, ", ") {
				f.add("key %s%s", section, key)
				probe(section+key+".", before+"{"+key+": ", "}"+after)
				probe(section+key+"[].", before+"{"+key+": [", "]}"+after)
			}
		}
	}
	probe("", "", "")
	for _, placeholder := range constantsOf(c.source(modulePath + "/internal/plugin").Scope().Lookup("Placeholder").Type().(*types.Named)) {
		f.add("placeholder %s", placeholder)
	}
	return f
}

// routes follows each pattern's handler to the query, the body and the reply.
func (c *codebase) routes() facts {
	f := facts{}
	code := c.source(modulePath + "/internal/web")
	for expression := range nodesOf[*ast.CallExpr](code.files...) {
		if !strings.HasPrefix(code.call(expression).name, "(*net/http.ServeMux).Handle") || code.text(expression.Args[0]) == "" {
			continue
		}
		route := code.text(expression.Args[0])
		f.add("%s", route)
		for _, call := range code.callsFrom(expression.Args[1], nil) {
			switch call.name {
			case "(net/url.Values).Get", "(net/url.Values).Has", "numberIn":
				if key := code.text(call.Args[len(call.Args)-1]); key != "" {
					f.add("%s query %s", route, key)
				}
			case "encoding/json.Unmarshal", "(*encoding/json.Decoder).Decode":
				body := code.TypeOf(call.Args[len(call.Args)-1]).(*types.Pointer).Elem()
				if _, generic := body.(*types.TypeParam); !generic {
					f.addJSON(route+" body $", body, "")
				}
			case "decodeStrictly":
				f.addJSON(route+" body $", call.instance, "")
			case "endpoint", "fileEndpoint", "uploadEndpoint", "bounded", "respond":
				if call.instance == code.Scope().Lookup("failure").Type() {
					f.addJSON("error $", call.instance, "")
				} else if call.instance != nil {
					f.addJSON(route+" reply $", call.instance, "")
				}
			}
		}
	}
	// Replies hold frames that are already encoded.
	f.addJSON("frame $", c.source(modulePath+"/internal/view/replay").Scope().Lookup("delta").Type(), "")
	for variable := range nodesOf[*ast.ValueSpec](code.files...) {
		if variable.Names[0].Name == "causes" {
			for _, cause := range variable.Values[0].(*ast.CompositeLit).Elts {
				fields := cause.(*ast.CompositeLit).Elts
				f.add("error cause %s has status %s", code.text(fields[0]), code.Types[fields[1]].Value)
			}
		}
	}
	return f
}

func (c *codebase) metrics() facts {
	f := facts{}
	code := c.source(modulePath + "/internal/web")
	prefix := ""
	for expression := range nodesOf[*ast.CallExpr](code.files...) {
		if strings.HasSuffix(code.call(expression).name, "prometheus.NewDesc") {
			prefix = code.text(expression.Args[0].(*ast.BinaryExpr).X)
		}
	}
	for expression := range nodesOf[*ast.CallExpr](code.files...) {
		if call := code.call(expression); (call.name == "gauge" || call.name == "counter") && code.text(call.Args[0]) != "" {
			var labels []string
			for _, label := range call.Args[2:] {
				labels = append(labels, code.text(label))
			}
			f.add("%s%s{%s} %s", prefix, code.text(call.Args[0]), strings.Join(labels, ","), call.name)
		}
	}
	return f
}

// abi reads the host's tables, whose rows begin with a name and a signature. The
// layouts of the records are held by the module in testdata/version1.
func (c *codebase) abi() facts {
	f := facts{}
	code := c.source(modulePath + "/internal/plugin/wasm/guest")
	spell := strings.NewReplacer("i", " i32", "I", " i64", "f", " f32", "F", " f64", ":", " ->")
	named := func(name string) types.Object { return code.Scope().Lookup(name) }
	for row := range nodesOf[*ast.CompositeLit](code.files...) {
		if len(row.Elts) < 2 || code.TypeOf(row.Elts[1]) != named("signature").Type() {
			continue
		}
		side := "export"
		if code.TypeOf(row) == named("service").Type() {
			side = "import"
		}
		f.add("%s %s:%s", side, code.text(row.Elts[0]), spell.Replace(code.text(row.Elts[1])))
	}
	f.add("imports are from %s", named("hostModule").(*types.Const).Val())
	f.add("the version's export begins with %s", named("versionPrefix").(*types.Const).Val())
	return f
}
