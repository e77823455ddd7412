package plugin

import "testing"

func TestACommandMayHaveWindowsPaths(t *testing.T) {
	files := tree{"solver.exe": "", "lib/judge.py": "", "data/words.txt": "", "both": "", "both.exe": ""}
	for command, want := range map[string]string{
		`.\solver.exe {problem}`: "[./solver.exe {problem}] [solver.exe]",
		`./solver`:               "[./solver.exe] [solver.exe]",
		`.\both`:                 "[./both] [both]",
		`python3 .\lib\judge.py --words=data\words.txt`: "[python3 ./lib/judge.py --words=data/words.txt] [data/words.txt lib/judge.py]",
		`C:\Tools\python.exe D:\judge.py`:               `[C:\Tools\python.exe D:\judge.py] []`,
		`grep \d+ ..\d --line=a\n`:                      `[grep \d+ ..\d --line=a\n] []`,
	} {
		p, _ := files.with(ManifestName, header+"judge: "+command).read(t)
		prints(t, [][]string{p.Manifest.Judge.Args, p.Manifest.Judge.Files}, "["+want+"]")
	}
	for command, want := range map[string]string{
		`.\absent.exe`:        "there is no file absent.exe; build it first",
		`..\solver.exe`:       "is not within the package's folder",
		`python3 ..\judge.py`: "is not within the package's folder",
	} {
		_, _, err := Read(files.with(ManifestName, header+"judge: "+command).write(t))
		fails(t, err, want)
	}
}
