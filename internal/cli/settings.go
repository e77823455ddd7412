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

// settings collects a command's flags for config keys, and loads the config.
type settings struct {
	process Process
	out     *output
	games   *knownGames
	// configFile is the value of --config.
	configFile string
	// flags has the values of the other flags, in the order given.
	flags []configs.Setting
}

// allowCommands is the one key whose flag takes no value.
const allowCommands = "allow-commands"

// keyFlagHelp describes the flags that stand for a config key. Backquotes mark
// the word that help shows as the flag's value.
var keyFlagHelp = map[string]string{
	allowCommands:   "let pushed games and solvers run their commands in this process",
	"time":          "search for this `DURATION` in total, such as 30s or 5m (default 10s)",
	"steps":         "search for `N` steps in total; with one thread, the result is the same each time (the default seed is then 0)",
	"threads":       "run `N` jobs at once (default: one for each core)",
	"seed":          "random seed `N` (default: a new one each time)",
	"strategy":      "`NAME` of the way to search: " + strings.Join(search.Names(), ", ") + ", or one of your solvers",
	"known":         "`FILE` with the best known score of each problem",
	"data":          "`DIR` in which the farm keeps its data (default .evofarm)",
	"out":           "write the answers to this `DIR` (default solutions)",
	"farm":          "`URL` of a running farm (default: the farm of --data)",
	"listen":        "`HOST:PORT` on which to serve the dashboard and the API",
	"redis":         "`URL` of the Redis server that stores the farm (default: a built-in store)",
	"nats":          "`URL` of the NATS server, which carries the farm's messages",
	"token-file":    "`FILE` that holds the token, which is the farm's password",
	"health-listen": "`HOST:PORT` on which to serve /healthz",
	"mirror":        "`DIR` in which the best answers are kept as plain files (default: the folder bests in --data)",
	"nats-listen":   "`HOST:PORT` at which workers reach the built-in NATS server (default " + farm.DefaultNATSListen + ")",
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

// flag returns the value of a flag that sets the config key of its name.
func (s *settings) flag(name string) settingFlag { return settingFlag{name, &s.flags} }

// addFlags gives a command the named flags, and --config and --set.
func (s *settings) addFlags(command *cobra.Command, names ...string) {
	flags := command.Flags()
	for _, name := range names {
		flag := flags.VarPF(s.flag(name), name, "", keyFlagHelp[name])
		if name == allowCommands {
			flag.NoOptDefVal = "true"
		}
	}
	flags.StringVar(&s.configFile, "config", "", "config `FILE`, or the name of a preset (a built-in config)")
	flags.Var(s.flag("set"), "set", "set any config key, as `KEY=VALUE`; may be repeated")
}

// loadOptions reads the settings from flags, variables and the config file.
func (s *settings) loadOptions() (farm.Options, error) {
	if s.games.complete {
		if err := s.games.CheckChosen(); err != nil {
			return farm.Options{}, err
		}
	}
	config, err := s.loadConfig()
	if err != nil {
		return farm.Options{}, err
	}
	return s.optionsWith(config), nil
}

// optionsWith prints a config's warnings, and returns the options of a farm with that config.
func (s *settings) optionsWith(config *configs.Config) farm.Options {
	s.out.warn(config.Warnings...)
	return farm.Options{Games: s.games.Compiled, Own: s.games.own, Host: s.games.host, Config: config, Log: s.out.log}
}

func (s *settings) loadConfig() (*configs.Config, error) {
	flags, err := withImplied(s.flags)
	if err != nil {
		return nil, err
	}
	schema := s.games.schema()
	schema.Open = !s.games.complete
	config, err := configs.Load(schema, configs.Sources{File: s.configName(), Environment: s.process.Environment, Flags: flags})
	if err != nil {
		return nil, usageError{err}
	}
	return config, nil
}

// withImplied clears the keys with which a variable or the file would
// override a flag: steps outranks time, and farm outranks data.
func withImplied(flags []configs.Setting) ([]configs.Setting, error) {
	given := map[string]configs.Setting{}
	for _, flag := range flags {
		given[flag.Key] = flag
	}
	var implied []configs.Setting
	if time, ok := given["time"]; ok {
		if steps, ok := given["steps"]; ok && steps.Value != "0" {
			return nil, usagef("give either --time or --steps, not both")
		}
		implied = append(implied, configs.Setting{Key: "steps", Value: "0", Flag: time.Flag})
	}
	if data, ok := given["data"]; ok {
		implied = append(implied, configs.Setting{Key: "farm", Flag: data.Flag})
	}
	return slices.Concat(implied, flags), nil
}

// warnOfSecretsInFlags is for a process that runs for long, since every user of the machine can read its command line.
func (s *settings) warnOfSecretsInFlags() {
	for _, flag := range s.flags {
		if flag.HoldsSecret() {
			s.out.log.Warn("other users can read the secret in " + flag.Flag + " with ps; give the value in EVOFARM_" + strings.ToUpper(flag.Key) + " or in the config file")
		}
	}
}

// hasFlag reports whether the command line sets a key, even to nothing.
func (s *settings) hasFlag(key string) bool {
	return slices.ContainsFunc(s.flags, func(flag configs.Setting) bool { return flag.Key == key })
}

// hasFlagValue reports whether the command line itself gives a key a value.
func (s *settings) hasFlagValue(key string) bool {
	return slices.ContainsFunc(s.flags, func(flag configs.Setting) bool { return flag.Key == key && flag.Value != "" })
}

// configName is the config file or preset that the user named, or empty.
func (s *settings) configName() string {
	return cmp.Or(s.configFile, s.process.variable("EVOFARM_CONFIG"))
}
