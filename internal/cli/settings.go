package cli

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/spf13/cobra"
)

// allowCommands is the one key whose flag takes no value.
const allowCommands = "allow-commands"

// keyFlagHelp describes the flags that stand for a config key. Backquotes mark
// the word that help shows as the flag's value.
var keyFlagHelp = map[string]string{
	allowCommands:   "let pushed games and solvers run their commands in this process",
	"time":          "search for this `DURATION` in all, such as 30s or 5m (default 10s)",
	"steps":         "search for `N` steps in all; repeatable with one thread, and the seed is then 0 by default",
	"threads":       "run `N` jobs at once (default: one for each core)",
	"seed":          "random seed `N` (default: a fresh one)",
	"strategy":      "`NAME` of the search: " + strings.Join(search.Names(), ", ") + ", or a solver's",
	"known":         "`FILE` with the best known score of each problem",
	"data":          "`DIR` in which the farm keeps its state (default .evofarm)",
	"out":           "`DIR` to which answers are written (default solutions)",
	"farm":          "`URL` of a running farm (default: the farm of --data)",
	"listen":        "`HOST:PORT` on which to serve the dashboard and the API",
	"redis":         "`URL` of Redis (default: an embedded store)",
	"nats":          "`URL` of NATS",
	"token-file":    "`FILE` that holds the token",
	"health-listen": "`HOST:PORT` on which to serve /healthz",
	"mirror":        "`DIR` in which the bests are kept as plain files (default: bests, in --data)",
	"nats-listen":   "`HOST:PORT` of the embedded NATS server (default " + farm.DefaultNATSListen + ")",
}

// A settingFlag adds to the settings each time that it is given, so that the
// later of two wins and package configs checks every value.
type settingFlag struct {
	name     string
	settings *[]configs.Setting
}

func (settingFlag) String() string { return "" }

func (f settingFlag) Type() string {
	if f.name == allowCommands {
		return "bool"
	}
	return "string"
}

func (f settingFlag) Set(value string) error {
	key := strings.ReplaceAll(f.name, "-", "_")
	if f.name == "set" {
		var found bool
		key, value, found = strings.Cut(value, "=")
		if !found {
			return errors.New("write it as KEY=VALUE")
		}
	}
	*f.settings = append(*f.settings, configs.Setting{Key: strings.ToLower(strings.TrimSpace(key)), Value: value, Flag: "--" + f.name})
	return nil
}

// settingFlags gives a command the named flags, and --config and --set.
func (a *app) settingFlags(command *cobra.Command, names ...string) {
	flags := command.Flags()
	for _, name := range names {
		if flag := flags.VarPF(settingFlag{name, &a.settings}, name, "", keyFlagHelp[name]); name == allowCommands {
			flag.NoOptDefVal = "true"
		}
	}
	flags.StringVar(&a.configFile, "config", "", "config `FILE`, or the name of a preset")
	flags.Var(settingFlag{"set", &a.settings}, "set", "override any config key, as `KEY=VALUE`; may be repeated")
}

func (a *app) jsonFlag(command *cobra.Command) {
	command.Flags().BoolVar(&a.asJSON, "json", false, "print the result as JSON")
}

// loadOptions reads the settings from flags, variables and the config file.
func (a *app) loadOptions() (farm.Options, error) {
	if a.knowsAllGames {
		if err := a.checkGameName(); err != nil {
			return farm.Options{}, err
		}
	}
	config, err := a.loadConfig()
	if err != nil {
		return farm.Options{}, err
	}
	a.followLogSettings(config.Log)
	a.warn(config.Warnings...)
	return farm.Options{Games: a.compiled, Own: a.own, Host: a.host, Config: config, Log: a.log}, nil
}

func (a *app) loadConfig() (*configs.Config, error) {
	flags, err := withImplied(a.settings)
	if err != nil {
		return nil, err
	}
	config, err := configs.Load(
		configs.Schema{Games: a.games.Infos(), Strategies: a.strategies(), Open: !a.knowsAllGames},
		configs.Sources{File: cmp.Or(a.configFile, a.variable("EVOFARM_CONFIG")), Environment: a.Environment, Flags: flags},
	)
	if err != nil {
		return nil, usageError{err}
	}
	return config, nil
}

// strategies lists the values that the strategy setting may have.
func (a *app) strategies() []string { return append(search.Names(), a.solvers...) }

// withImplied clears the keys that would otherwise let a variable or the file
// defeat a flag: steps outranks time, and farm outranks data.
func withImplied(flags []configs.Setting) ([]configs.Setting, error) {
	given := map[string]configs.Setting{}
	for _, flag := range flags {
		given[flag.Key] = flag
	}
	var implied []configs.Setting
	if time, ok := given["time"]; ok {
		if steps, ok := given["steps"]; ok && steps.Value != "0" {
			return nil, usagef("give either --time or --steps as the budget, not both")
		}
		implied = append(implied, configs.Setting{Key: "steps", Value: "0", Flag: time.Flag})
	}
	if data, ok := given["data"]; ok {
		implied = append(implied, configs.Setting{Key: "farm", Flag: data.Flag})
	}
	return slices.Concat(implied, flags), nil
}

// warnOfSecretsInFlags is for a process that runs for long, since every user of the machine can read its command line.
func (a *app) warnOfSecretsInFlags() {
	for _, flag := range a.settings {
		if flag.HoldsSecret() {
			a.log.Warn("other users can read the secret in " + flag.Flag + " with ps; give the value in EVOFARM_" + strings.ToUpper(flag.Key) + " or in the config file")
		}
	}
}

func (a *app) hasFlag(key string) bool {
	return slices.ContainsFunc(a.settings, func(flag configs.Setting) bool { return flag.Key == key })
}
