package process

import (
	"os/exec"
	"strings"
	"testing"
)

func TestProgramsOnWindows(t *testing.T) {
	const store, installed = `C:\Users\me\AppData\Local\Microsoft\WindowsApps\`, `C:\Python314\`
	for name, test := range map[string]struct {
		program string
		folders map[string]string
		want    string
	}{
		"Python's installer":        {"python3", map[string]string{"python3": store, "python": installed, "py": installed}, "python"},
		"only its launcher on PATH": {"python3", map[string]string{"python3": store, "python": store, "py": `C:\Windows\`}, "py -3"},
		"Python from the Store":     {"python3", map[string]string{"python3": store, "python": store}, "python3"},
		"a real python3":            {"python3", map[string]string{"python3": `C:\msys64\bin\`, "python": installed}, "python3"},
		"no Python":                 {"python3", nil, "python3"},
		"another program":           {"node", map[string]string{"python": installed}, "node"},
		"a file of the package":     {"./bin/run.bat", nil, `.\bin\run.bat`},
	} {
		words := windowsProgram(test.program, func(program string) (string, error) {
			if folder, found := test.folders[program]; found {
				return folder + program + ".exe", nil
			}
			return "", exec.ErrNotFound
		})
		if got := strings.Join(words, " "); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}
