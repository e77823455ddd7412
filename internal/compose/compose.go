// Package compose has the commands that messages give to a user of docker-compose.yml, who cannot follow
// advice about flags or about a container's files.
package compose

import "github.com/evofarm/evofarm/configs"

// Exec starts a command line that runs in the coordinator's container.
const Exec = "docker-compose exec coordinator "

// Run says how to run a command line, and ends a message.
func Run(line string) string { return "in the folder of docker-compose.yml, run: " + line }

// Set is Run for a line that sets a variable. It goes to .env, so that the next "up" keeps it.
// The empty line comes first, because the file may not end with a line break.
func Set(assignment string) string {
	return Run("(echo; echo " + assignment + ") >> .env && docker-compose up -d")
}

// TokenCommand prints the farm's token. It is empty outside Compose.
func TokenCommand(config *configs.Config) string {
	const exec = "docker-compose exec -T coordinator "
	switch {
	case !config.Compose:
		return ""
	case config.IsGiven("token"):
		return exec + "printenv EVOFARM_TOKEN"
	}
	return exec + "cat " + config.TokenFile
}

// ExportToken returns the line that gives a token command's output to the host's evofarm.
func ExportToken(tokenCommand string) string { return `export EVOFARM_TOKEN="$(` + tokenCommand + `)"` }

// AllowCommands is the end of a message that asks for --allow-commands. It is empty outside Compose. It is also
// empty if the coordinator allows commands: Compose's workers then do too, so the message is about another worker.
func AllowCommands(config *configs.Config) string {
	if !config.Compose || config.AllowCommands {
		return ""
	}
	return "; " + Set("EVOFARM_ALLOW_COMMANDS=true")
}
