//go:build unix

package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/evofarm/evofarm/internal/access"
	"github.com/evofarm/evofarm/internal/testenv"
)

func get(t *testing.T, url, token string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	check(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	defer func() { _ = response.Body.Close() }()
	content, err := io.ReadAll(response.Body)
	check(t, err)
	return response.StatusCode, string(content)
}

func TestAGeneratedTokenGuardsTheFarmAndIsNeverShown(t *testing.T) {
	s := newSandbox(t)
	stranger := s.stranger()
	s = s.with("EVOFARM_TOKEN_FILE=secrets/token", "EVOFARM_LOG_LEVEL=debug")
	s.write("hall.map", hall)
	s.run("status").exits(2).says("secrets/token does not exist")
	nats := testenv.FreeAddress(t)
	worker := s.start("worker", "--nats", nats, "--data", "worker")
	worker.await("waiting for the token file")
	farm := s.coordinator("hall.map", "--nats-listen", nats)
	s.awaitSolved("--farm", farm.api)
	token := strings.TrimSpace(s.read("secrets/token"))

	stranger.run("status", "--farm", farm.api).exits(1).says("EVOFARM_TOKEN")
	s.with("EVOFARM_TOKEN=wrong").run("status", "--farm", farm.api).exits(1).says("EVOFARM_TOKEN")
	if health := stranger.run("health", farm.api).exits(0); !strings.HasPrefix(health.stdout, "ok\n") {
		t.Errorf("health prints %q", health.stdout)
	}
	if status, _ := get(t, farm.api+"/metrics", ""); status != http.StatusUnauthorized {
		t.Errorf("a stranger gets the metrics with %d", status)
	}
	_, metrics := get(t, farm.api+"/metrics", token)
	for _, sample := range []string{`evofarm_problem_best_score{game="lifter",problem="hall"} `, "evofarm_threads 1\n", "process_cpu_seconds_total "} {
		if !strings.Contains(metrics, "\n"+sample) {
			t.Errorf("%s is not in:\n%s", sample, metrics)
		}
	}

	_, addresses := get(t, farm.api+"/api/v1/addresses", token)
	shown := metrics + addresses
	for _, r := range []result{s.run("config"), s.run("config", "--json"), s.run("status", "--json"), worker.stop(os.Interrupt), farm.stop(os.Interrupt)} {
		shown += r.exits(0).stdout + r.stderr
	}
	if strings.Contains(shown, token) || strings.Count(shown, "waiting for the token file") != 1 {
		t.Errorf("the token is %s, and the outputs are:\n%s", token, shown)
	}
}

func TestByDefaultOnlyTheOwnerGetsIn(t *testing.T) {
	s := newSandbox(t)
	s.write("hall.map", hall)
	elsewhere := s.with()
	elsewhere.folder = t.TempDir()
	nats := testenv.FreeAddress(t)
	elsewhere.start("worker", "--nats", nats).await("NATS|waiting")
	farm := s.coordinator("hall.map", "--data", "farm", "--nats-listen", nats)
	elsewhere.awaitSolved("--farm", farm.api)
	s.stranger().run("revoke", "hall", "--farm", farm.api).exits(1).says("EVOFARM_TOKEN")

	link := farm.await(`dashboard="?([^\s"]+)`)
	for _, want := range []int{http.StatusOK, http.StatusUnauthorized} {
		jar, err := cookiejar.New(nil)
		check(t, err)
		browser := http.Client{Jar: jar}
		var status int
		for _, url := range []string{link, farm.api + "/api/v1/overview"} {
			response, err := browser.Get(url)
			check(t, err)
			check(t, response.Body.Close())
			status = response.StatusCode
		}
		if status != want {
			t.Errorf("after the link, a browser gets %d, want %d", status, want)
		}
	}
	if log := farm.stop(os.Interrupt).exits(0).stderr; strings.Contains(log, strings.TrimSpace(s.read("farm/token"))) {
		t.Errorf("the token is in the log:\n%s", log)
	}
}

func TestAPasswordOnTheCommandLineIsWarnedOf(t *testing.T) {
	s := newSandbox(t)
	worker := s.start("worker", "--nats", "nats://team:sesame@"+testenv.FreeAddress(t))
	worker.await("secret in --nats with ps; give the value in EVOFARM_NATS")
	if log := worker.stop(os.Interrupt).exits(0).stderr; strings.Contains(log, "sesame") {
		t.Errorf("the password is in the log:\n%s", log)
	}
}

func TestInviteFitsTheWorkerTokenToAnOutsideServer(t *testing.T) {
	const token = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	s := newSandbox(t).with("EVOFARM_TOKEN=" + token)
	for config, want := range map[string]string{"": access.WorkerToken(token), "authorization {token: " + token + "}": token} {
		_, nats := launchNATS(t, t.TempDir(), config)
		farm := s.start("coordinator", "--nats", nats)
		farm.await("the farm is ready")
		eventually(t, "the link to NATS", func() bool { return s.run("health").code == 0 })
		invited := s.run("invite").exits(0)
		if !strings.HasPrefix(invited.stdout, "EVOFARM_TOKEN="+want+" ") || strings.Contains(invited.stderr, "allows everything") != (want == token) {
			t.Errorf("with the config %q, invite prints:\n%s%s", config, invited.stdout, invited.stderr)
		}
		farm.stop(os.Interrupt).exits(0)
	}
}

func TestInvitedLinesWorkInAShell(t *testing.T) {
	s := newSandbox(t)
	s.write("hall.map", hall)
	s.write("token", `it's "$HOME" \ `+"`id` *; é\r\n")
	farm := s.coordinator("hall.map", "--token-file", "token")
	invited := s.run("invite", "--host", "localhost").exits(0).says("--listen 0.0.0.0:", "--nats-listen 0.0.0.0:")
	lines := strings.Split(strings.TrimSpace(invited.stdout), "\n")
	if len(lines) != 2 || strings.Count(invited.stdout, "://localhost:") != 2 {
		t.Fatalf("invite prints:\n%s", invited.stdout)
	}

	teammate := s.stranger().with("PATH=" + filepath.Dir(program))
	paste := func(line string) *process {
		shell := exec.Command("sh", "-c", line)
		shell.Dir = teammate.folder
		shell.Env = teammate.environment
		shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		return launch(t, shell)
	}
	worker := paste(lines[0])
	// The shell may have the worker as its child.
	t.Cleanup(func() { check(t, syscall.Kill(-worker.command.Process.Pid, syscall.SIGKILL)) })
	farm.await(`new best.* score=144\b`)
	paste(lines[1]).wait().exits(0)
	if route := teammate.read("solutions/hall.route"); strings.TrimSpace(route) != bestRoute {
		t.Errorf("the teammate pulled %q", route)
	}

	report := decode[struct{ URL, NATS, Token, Worker, Pull string }](s.run("invite", "--json").exits(0))
	_, pin, _ := strings.Cut(report.URL, "#sha256=")
	encrypted := strings.NewReplacer("http://", "https://", "nats://", "tls://")
	if report.URL != encrypted.Replace(farm.api)+"#sha256="+pin || report.NATS != encrypted.Replace(farm.nats)+"#sha256="+pin ||
		report.Token != strings.TrimSpace(s.read("token")) || !strings.HasSuffix(report.Pull, "'"+report.URL+"'") ||
		report.Worker != "EVOFARM_TOKEN="+access.WorkerToken(report.Token)+" evofarm worker --nats '"+report.NATS+"'" {
		t.Errorf("got %+v", report)
	}
	farm.stop(os.Interrupt).exits(0)
	s.run("invite").exits(1).says("not running")
}

func TestHealthFollowsTheLinkToNATS(t *testing.T) {
	s := newSandbox(t).with("EVOFARM_TOKEN=sesame")
	nats := testenv.FreeAddress(t)
	s.run("health", "--data", "guest").exits(1).says("no farm is running in guest")
	s.run("health", nats).exits(1).says("no farm answers")

	// The guest and the worker use the NATS server of a coordinator that comes and goes.
	s.start("coordinator", "--nats", nats, "--data", "guest").await(`api=`)
	url := s.start("worker", "--nats", nats, "--data", "worker", "--health-listen", "127.0.0.1:0").await(`serving health url=(\S+)\s`)
	await := func(code int, phrases ...string) {
		t.Helper()
		for _, args := range [][]string{{"health", "--data", "guest"}, {"health", url + "/healthz"}, {"health", "--data", "worker", "--health-listen", strings.TrimPrefix(url, "http://")}} {
			eventually(t, strings.Join(args, " "), func() bool { return s.run(args...).code == code })
			s.run(args...).exits(code).says(phrases...)
		}
	}
	await(1, "unhealthy: NATS cannot be reached")
	if status, body := get(t, url+"/healthz", ""); status != http.StatusServiceUnavailable {
		t.Errorf("got %d %s", status, body)
	}
	host := s.coordinator("--nats-listen", nats)
	await(0)
	s.run("health").exits(0)
	host.stop(os.Kill)
	await(1, "unhealthy: NATS cannot be reached")
}

func TestAPausedFarmHangsNoCommand(t *testing.T) {
	s := newSandbox(t)
	farm := s.coordinator()
	check(t, farm.command.Process.Signal(syscall.SIGSTOP))
	for _, p := range []*process{s.start("status"), s.start("status", "--farm", farm.api), s.start("health")} {
		p.wait().exits(1).says("does not reply in time")
	}
}

func TestNoProxyGetsATokenForThisMachine(t *testing.T) {
	s := newSandbox(t).with("EVOFARM_TOKEN=sesame")
	proxy := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the proxy got %s", r.URL) }))
	defer proxy.Close()
	api := s.coordinator().api
	for _, host := range []string{"127.0.0.1", "LocalHost", "0.0.0.0", ""} {
		s.with("HTTP_PROXY="+proxy.URL).status("--farm", strings.Replace(api, "127.0.0.1", host, 1))
	}
}

func TestAJSONLogHasNothingElse(t *testing.T) {
	s := newSandbox(t).with("EVOFARM_MISSPELT=1")
	s.write("maps/hall.map", hall)
	s.write("maps/notes.txt", "milk")
	s.write("farm.yaml", "log: {format: json}")
	farm := s.start("coordinator", "maps", "absent.map", "--nats-listen", "127.0.0.1:0", "--config", "farm.yaml")
	worker := s.start("worker", "--nats", farm.await(`"nats":"([^"]+)"`), "--data", "worker", "--config", "farm.yaml", "--set", "log.level=warn")
	farm.await(`"msg":"new best"`)
	quiet := worker.stop(os.Interrupt).exits(0).says("EVOFARM_MISSPELT").stderr
	if strings.Contains(quiet, `"INFO"`) {
		t.Errorf("at the level warn, the worker logs:\n%s", quiet)
	}
	broken := s.with("EVOFARM_LOG_FORMAT=json").run("worker", "--threads", "many").exits(2).says(`"level":"ERROR"`)
	for line := range strings.Lines(quiet + broken.stderr + farm.stop(os.Interrupt).says("skipped 1 file", "absent.map").stderr) {
		var record struct{ Time, Level, Msg string }
		if err := json.Unmarshal([]byte(line), &record); err != nil || record.Time == "" || record.Level == "" || record.Msg == "" {
			t.Errorf("this is no record: %s", line)
		}
	}
}
