package cli

import (
	"os"
	"testing"
)

// inContest starts a farm with the problems in tasks/0.txt and tasks/1.txt. An answer's score is
// its first line, which the judge also finds in a problem.
func inContest(t *testing.T, answerEnding string) {
	t.Helper()
	needShell(t)
	inFolder(t, map[string]string{"farm.yaml": "data: data\nallow_commands: true\n"})
	putFile(t, "g/game.yaml", "name: num\ndirection: max\nproblems: '*.txt'\nanswer_ending: "+answerEnding+`
judge: [sh, -c, 'read n; case $n in *[!0-9]*) n=0;; esac; echo Score = $n >&2']
solvers: [{name: fifty, command: echo 50}]`)
	putFile(t, "tasks/0.txt", "3\n5 1 4\n")
	putFile(t, "tasks/1.txt", "2\n9 7\n")
	inFarm(t, 0, "game push g")
	inFarm(t, 0, "add tasks")
}

func inFarm(t *testing.T, code int, line string) (stdout, stderr string) {
	t.Helper()
	return expect(t, code, line+" --config farm.yaml")
}

func TestAnswersMayShareTheProblemsEnding(t *testing.T) {
	inContest(t, ".txt")
	putFile(t, "team-best/0.txt", "41")
	putFile(t, "team-best/1.txt", "52")
	stdout, stderr := inFarm(t, 0, "import tasks team-best")
	contains(t, stdout, "0 41 new best team-best/0.txt 1 52 new best team-best/1.txt")
	contains(t, stderr, "skipped 2 files holding problems")
	_, stderr = inFarm(t, exitUsage, "import tasks/0.txt --as 0")
	contains(t, stderr, "it is a problem, not an answer")

	putFile(t, "team-best/1.txt", "60")
	inFarm(t, 0, "solve tasks --game ./g --time 1h --out team-best")
	holds(t, "team-best/0.txt", "50")
	holds(t, "team-best/1.txt", "60")
	holds(t, "team-best/.evofarm-replaced/*", "41")

	putFile(t, "out/2.txt", "7")
	putFile(t, "tasks/0_sol.txt", "7")
	putFile(t, "tasks/far_out.txt", "7")
	stdout, stderr = inFarm(t, 0, "add .")
	contains(t, stderr, "files named as answers: out/2.txt, tasks/0_sol.txt")
	contains(t, stdout, "CHANGE 0 num 50 unchanged 1 num 60 unchanged far_out num - new")
	_, stderr = inFarm(t, exitUsage, "add team-best")
	contains(t, stderr, "no usable problem")
}

func TestAProblemFileIsNeverOverwritten(t *testing.T) {
	inContest(t, ".txt")
	putFile(t, "team/0.txt", "41")
	putFile(t, "team/1.txt", "52")
	inFarm(t, 0, "import team")
	// Each of these files differs from the one that was added.
	putFile(t, "tasks/1.txt", "4\n")
	putFile(t, "in/0.txt", "4\n")
	putFile(t, "elsewhere/0.txt", "a grid\n")
	putFile(t, "links/1.txt", "52")
	for link, target := range map[string]string{"linked": "in", "links/0.txt": "../tasks/0.txt"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	for _, line := range []string{
		"pull --out tasks", "pull --out in", "pull --out linked", "pull --out links", "pull --out elsewhere",
		"solve tasks/0.txt --game ./g --time 1h --out tasks", "bench tasks/0.txt --game ./g --time 1h --out tasks",
	} {
		_, stderr := inFarm(t, exitUsage, line)
		contains(t, stderr, "0.txt: it", "problem file", "choose another folder with --out")
	}
	for path, want := range map[string]string{
		"tasks/0.txt": "3\n5 1 4", "tasks/1.txt": "4", "in/*.txt": "4", "links/0.txt": "3\n5 1 4", "elsewhere/0.txt": "a grid",
	} {
		holds(t, path, want)
	}
}

func TestImportTakesAnswersWithTheProblemsEnding(t *testing.T) {
	inContest(t, ".out")
	putFile(t, "out/0.txt", "41")
	putFile(t, "new/2.txt", "99")
	putFile(t, "tasks/1.txt", "99")
	stdout, stderr := inFarm(t, 0, "import out new tasks")
	contains(t, stdout, "0 41 new best out/0.txt")
	contains(t, stderr, "skipped 3 files")
}

func TestAFolderWhoseProblemsWereAllEditedIsLeftAlone(t *testing.T) {
	inContest(t, ".txt")
	putFile(t, "team/0.txt", "41")
	putFile(t, "team/1.txt", "52")
	inFarm(t, 0, "import team")
	putFile(t, "set-a/0.txt", "4\n5 1 4 2\n")
	putFile(t, "set-a/1.txt", "99\n9 7\n")
	_, stderr := inFarm(t, exitUsage, "pull --out set-a")
	contains(t, stderr, "0.txt: it may be a problem file", "1.txt: it may be a problem file")
	holds(t, "set-a/0.txt", "4\n5 1 4 2")
	holds(t, "set-a/1.txt", "99\n9 7")
	inFarm(t, 0, "pull --out team")
}

func TestAProblemCopiedOverAPulledAnswerIsNoticed(t *testing.T) {
	inContest(t, ".txt")
	putFile(t, "team/0.txt", "41")
	inFarm(t, 0, "import team")
	inFarm(t, 0, "pull --out work")
	putFile(t, "work/0.txt", "3\n5 1 4\n")
	_, stderr := inFarm(t, 0, "add work tasks/1.txt")
	contains(t, stderr, "named as answers: work/0.txt")
	_, stderr = inFarm(t, exitUsage, "import work/0.txt")
	contains(t, stderr, "it is a problem, not an answer")
}
