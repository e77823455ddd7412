package export

import (
	"path"
	"strings"

	"github.com/evofarm/evofarm/internal/api"
)

// fileNames chooses where each answer goes: to NAME.ENDING or, if another game
// has an answer of that name too, to GAME/NAME.ENDING.
type fileNames struct {
	records map[string]record
	// users has the games that use each lower-case file name, in the farm or in the folder.
	users map[string]map[string]bool
}

func newFileNames(records map[string]record, problems []api.ProblemStatus, all map[string]api.GameStatus) fileNames {
	n := fileNames{records: records, users: map[string]map[string]bool{}}
	for name, listed := range records {
		n.addUser(path.Base(name), listed.game())
	}
	for _, problem := range problems {
		n.addUser(problem.Name+all[problem.Game].AnswerEnding, problem.Game)
	}
	return n
}

func (n fileNames) addUser(baseName, game string) {
	lower := strings.ToLower(baseName)
	if n.users[lower] == nil {
		n.users[lower] = map[string]bool{}
	}
	n.users[lower][game] = true
}

// listed returns the name that the manifest gives a problem's file, or "".
func (n fileNames) listed(problem api.ProblemStatus, baseName string) string {
	for _, name := range []string{baseName, problem.Game + "/" + baseName} {
		if n.records[name].Problem == problem.FullName() {
			return name
		}
	}
	return ""
}

// choose keeps the name that the manifest lists, so that a file never moves.
func (n fileNames) choose(problem api.ProblemStatus, baseName string) string {
	if name := n.listed(problem, baseName); name != "" {
		return name
	}
	for game := range n.users[strings.ToLower(baseName)] {
		if game != problem.Game {
			return problem.Game + "/" + baseName
		}
	}
	return baseName
}
