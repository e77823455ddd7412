//go:build linux

package compose

import (
	"errors"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
)

// adviceIn returns the command line that a message gives, which must have some text.
func (p *project) adviceIn(message, text string) string {
	p.t.Helper()
	for line := range strings.Lines(message) {
		if _, command, found := strings.Cut(line, "run: "); found && strings.Contains(command, text) {
			return strings.TrimSpace(command)
		}
	}
	p.t.Fatalf("there is no command with %q in:\n%s", text, message)
	return ""
}

// script runs a line as a user would paste it. The test has no terminal, so exec needs -T.
func (p *project) script(line string) string {
	p.t.Helper()
	line = strings.ReplaceAll(line, "exec coordinator", "exec -T coordinator")
	return p.run("sh", "-c", strings.ReplaceAll(line, "docker-compose ", strings.Join(p.tool, " ")+" "))
}

// get follows no redirect.
func (p *project) get(url string) (body string, cookies []*http.Cookie) {
	p.t.Helper()
	request, err := http.NewRequestWithContext(p.ctx, http.MethodGet, url, nil)
	check(p.t, err)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	check(p.t, err)
	content, err := io.ReadAll(response.Body)
	check(p.t, errors.Join(err, response.Body.Close()))
	return string(content), response.Cookies()
}

func (f *farm) log() string { return f.compose("logs", "--no-color", "coordinator") }

var dashboardLink = regexp.MustCompile(`dashboard="(\S+)"`)

func (f *farm) followLog() {
	log := f.log()
	link := dashboardLink.FindStringSubmatch(log)
	if link == nil || !strings.HasPrefix(link[1], "http://"+f.api+"/") {
		f.t.Fatalf("the log has no link to the published port:\n%s", log)
	}
	if _, cookies := f.get(link[1]); len(cookies) != 1 {
		f.t.Errorf("the log's link gives the cookies %v", cookies)
	}
	for _, line := range []string{f.adviceIn(log, "evofarm status"), f.adviceIn(log, "export") + " && " + f.program + " status"} {
		if scores := f.script(line); !strings.Contains(scores, "expedition") {
			f.t.Errorf("%s prints:\n%s", line, scores)
		}
	}
}

func (f *farm) checkSignInPage() {
	f.t.Helper()
	reply, _ := f.get("http://" + f.api + "/api/v1/session")
	command := decode[struct {
		Command string `json:"token_command"`
	}](f.t, reply).Command
	if strings.Contains(command, f.token) || strings.TrimSpace(f.script(command)) != f.token {
		f.t.Errorf("the sign-in page's command %q has the token, or does not print it", command)
	}
}

// checkOwnerDeletesAnswers has the clone's owner read and delete every answer. A container lets the test be that user.
func (f *farm) checkOwnerDeletesAnswers() {
	f.t.Helper()
	f.eventually("the host's folder to have the bests", func() error { return f.hasBests(answersFolder) })
	f.asOwner("find . -type f ! -name '.*' -exec cat {} + && rm -rf ./*")
}

func (f *farm) asOwner(script string) {
	f.t.Helper()
	f.run("docker", "run", "--rm", "--network", "none", "--user", f.owner, "--workdir", "/answers",
		"--volume", filepath.Join(f.folder, answersFolder)+":/answers", f.name+"-base", "sh", "-c", script)
}

// pushGame does only what the log and the refusals say.
func (f *farm) pushGame() {
	f.shell = f.with("BESTS=", "EVOFARM_FARM=http://"+f.api)
	f.run(f.program, "new", "mygame", "--lang", "python")
	f.run("chmod", "-R", "a+rX", "mygame")
	problems, err := filepath.Glob(filepath.Join(f.folder, "mygame", "problems", "*"))
	check(f.t, err)
	// Two games have an answer of one name, so the second goes to a subfolder.
	f.write("mygame/game.yaml", regexp.MustCompile(`answer_ending: \S+`).ReplaceAllString(f.read("mygame/game.yaml"), "answer_ending: .route"))
	name := strings.TrimSuffix(filepath.Base(problems[0]), filepath.Ext(problems[0]))
	f.write("mygame/problems/"+name+".map", hall)
	f.script(strings.Replace(f.adviceIn(f.log(), "PROBLEMS="), "FOLDER", "mygame/problems", 1))
	f.await("a problem from the new folder", func(s status) bool { return s.scores()[name] == hallScore })

	_, err = f.try(f.program, "game", "push", "mygame")
	if err == nil {
		f.t.Fatal("the farm takes commands by default")
	}
	f.script(f.adviceIn(err.Error(), "EVOFARM_ALLOW_COMMANDS"))
	f.awaitHealth()
	f.run(f.program, "game", "push", "mygame")
	f.eventually("an answer from a solver in Python", func() error {
		_, err := f.try(f.program, "score", problems[0], filepath.Join(answersFolder, "mygame", name+".route"), "--game", "./mygame")
		return err
	})
	f.compose("stop", "coordinator")
	f.asOwner("cat mygame/* && rm -r mygame")
}
