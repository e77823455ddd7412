//go:build unix

package e2e

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"

	"github.com/evofarm/evofarm/internal/testenv"
)

const pinToken = "a-token-for-the-surface-test"

// A caller makes requests to one server, and notes what the replies show.
type caller struct {
	*sandbox
	found  facts
	base   string
	client *http.Client
}

// send takes a request such as "GET status?a=b", whose path is under /api/v1 unless it begins
// with a slash. headers are names and values in turn.
func (c caller) send(line, body string, headers ...string) (route string, status int, reply string) {
	method, target, _ := strings.Cut(line, " ")
	if !strings.HasPrefix(target, "/") {
		target = "/api/v1/" + target
	}
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.base+target, strings.NewReader(body))
	check(c.t, err)
	request.Header.Set("Authorization", "Bearer "+pinToken)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	response, err := c.client.Do(request)
	check(c.t, err)
	return method + " " + request.URL.Path, response.StatusCode, c.readBody(response)
}

func (c caller) readBody(response *http.Response) string {
	content, err := io.ReadAll(response.Body)
	check(c.t, err)
	check(c.t, response.Body.Close())
	return string(content)
}

// call makes a request that must succeed. A query's key counts if a wrong value changes the reply.
func (c caller) call(line, body string) (reply string) {
	path, query, _ := strings.Cut(line, "?")
	keys, err := url.ParseQuery(query)
	check(c.t, err)
	wrongReplies := map[string]string{}
	for key := range keys {
		_, _, wrongReplies[key] = c.send(path+"?"+key+"=/&"+query, body)
	}
	route, status, reply := c.send(line, body)
	if status != http.StatusOK {
		c.t.Errorf("%s gave %d: %s", line, status, reply)
	}
	c.found.add("%s", route)
	for key, wrong := range wrongReplies {
		if wrong != reply {
			c.found.add("%s query %s", route, key)
		}
	}
	if strings.HasPrefix(reply, "{") {
		c.found.addJSON(route+" reply $", json.RawMessage(reply))
	}
	return reply
}

// refuse makes a request that must fail.
func (c caller) refuse(line, body string, headers ...string) {
	_, status, reply := c.send(line, body, headers...)
	if status == http.StatusOK {
		c.t.Fatalf("%s with the headers %q was not refused", line, headers)
	}
	c.noteError(status, reply)
}

func (c caller) noteError(status int, reply string) {
	c.found.add("error cause %s has status %d", c.field(reply, "cause"), status)
	c.found.addJSON("error $", json.RawMessage(reply))
}

func (c caller) field(reply, name string) string {
	value := leaves(c.t, reply)["$."+name]
	if value == "" {
		c.t.Errorf("there is no %s in %s", name, reply)
	}
	return strings.Trim(value, `"`)
}

func (s *sandbox) routeFacts(f facts) {
	s.copyFixture()
	s.run("match", "halite", "claims", "field", "--seed", "1", "--with", "size=12", "--record", "duel.hlt").exits(0)
	c := caller{s, f, s.coordinator("--allow-commands").api, http.DefaultClient}
	s.run("game", "push", "ladder").exits(0)
	s.run("add", "ladder/pi.rungs", "examples/orbit/duel.json", "examples/honeycomb/skep.json").exits(0)
	c.call("POST add?file=hall.map&game=lifter", hall)
	c.refuse("GET submission?name=hall", "")
	c.call("POST judge?name=hall", shortRoute)
	c.call("POST import?name=hall", shortRoute)
	c.call("POST import?name=pi", "232")
	c.call("POST upload?file=hall.route&name=hall", bestRoute)
	c.call("POST upload?file=richer.map", richerHall)
	film := c.call("GET film?name=hall", "")
	revision := "&revision=" + c.field(film, "revision")
	answer := "?name=hall&part=&hash=" + c.field(film, "hash")
	c.call("POST suggest?name=hall&part="+revision, "RR")
	c.call("GET film?hash="+c.field(c.call("POST recording?file=duel.hlt&game=halite", s.read("duel.hlt")), "hash"), "")
	c.call("POST config", `{"set": [{"key": "priority", "value": "2"}], "match": "hall", "by": "me"}`)
	c.call("POST steer?name=hall&paused=false&priority=3", "")
	c.call("POST weights?key=games.lifter.replicate.lambda&value=3", "")
	c.call("DELETE weights?key=games.lifter.replicate.lambda", "")
	c.call("POST games/lacks", `{"hashes": ["`+strings.Repeat("0", 64)+`"]}`)
	c.call("POST session", pinToken)
	c.call("DELETE session", "")
	ladder := c.call("GET film?name=pi", "")
	for _, target := range []string{
		"farm", "status", "addresses", "config", "games", "session", "weights", "tuning?name=duel", "bests.zip", "/healthz", "/metrics", "submission?name=hall",
		"answer" + answer, "film" + answer, "frames" + answer + revision + "&from=0&every=1", "problem?name=hall&part=",
		"frames?name=pi&hash=" + c.field(ladder, "hash") + "&revision=" + c.field(ladder, "revision"),
		"overview?filter=hall&game=lifter&state=active&sort=name&offset=0&span=10m",
	} {
		c.call("GET "+target, "")
	}
	c.submitFacts()
	c.restoreFacts()
	c.pictureFacts()
	c.errorFacts(answer + revision)
	c.call("POST revoke", `{"name": "hall"}`)
	c.call("POST remove?name=hall", "")
	c.playFacts()
	// These two routes are for game push and a browser, so a refusal shows that they are there.
	for _, line := range []string{"POST games/push", "GET /signin"} {
		if route, status, _ := c.send(line, ""); status != http.StatusNotFound && status != http.StatusMethodNotAllowed {
			f.add("%s", route)
		}
	}
	replies := map[string]string{
		"GET status": "Status", "POST add": "Added", "GET submission": "Submission", "POST judge": "Judgement", "POST import": "Judgement",
		"POST suggest": "Suggested", "GET config": "Settings", "POST config": "Amended", "POST games/push": "Pushed", "POST revoke": "Revoked",
		"POST restore/settings": "RestoredSettings", "POST restore/game": "RestoredGame", "POST restore/problem": "Restored",
		"GET overview": "Overview", "GET problem": "Detail", "POST steer": "Steered", "POST upload": "Received",
		"GET weights": "Weights", "GET tuning": "Tuning",
		"POST submit/queue": "SubmitQueue", "POST submit/turn": "Turn", "POST submit/report": "Sent",
	}
	names := map[string]string{"GET /api/v1/games reply $.games[]": "GameStatus", "POST /api/v1/config body $": "SettingsChange", "POST /api/v1/revoke body $": "Revocation"}
	for route, name := range map[string]string{"queue": "Pace", "turn": "TurnRequest", "report": "TurnReport"} {
		names["POST /api/v1/submit/"+route+" body $"] = name
	}
	for route, name := range replies {
		names[strings.Replace(route, " ", " /api/v1/", 1)+" reply $"] = name
	}
	s.addTypes(f, "/internal/api", names)
	s.addRare(f, "GET /api/v1/film reply $.fault string", "GET /api/v1/frames reply $.frames[].shapes[].text string",
		"GET /api/v1/addresses reply $.hosts[] string", "GET /api/v1/addresses reply $.api.needs_credentials boolean",
		"GET /api/v1/addresses reply $.nats[].needs_credentials boolean", "GET /api/v1/addresses reply $.nats_wants_farm_token boolean")
}

func (c caller) pictureFacts() {
	c.write("game.yaml", `{name: drawn, direction: max, problems: "*.drawn", answer_ending: .svg, judge: wc -c, render: cat}`)
	c.run("game", "push", ".").exits(0)
	c.call("POST add?file=blank.drawn", "any")
	c.call("POST import?name=blank", "no SVG")
	c.refuse("GET picture?name=blank", "")
	c.refuse("GET picture?name=hall", "")
	c.call("POST import?name=blank", `<svg xmlns="http://www.w3.org/2000/svg"/>`)
	c.call("GET picture?name=blank&part=&hash=", "")
}

func (c caller) submitFacts() {
	c.call("POST submit/queue", "{}")
	turn := c.field(c.call("POST submit/turn", `{"name": "hall", "timeout_ns": 1000000000}`), "turn")
	c.call("POST submit/report", `{"name": "hall", "turn": "`+turn+`", "state": "accepted"}`)
	c.call("POST submit/again?name=hall", "")
}

func (c caller) restoreFacts() {
	c.call("GET backup", "")
	// A backup of a farm with one game and one problem suits all three routes.
	small := c.with("EVOFARM_DATA=small")
	small.run("game", "push", "ladder").exits(0)
	small.run("add", "ladder/pi.rungs").exits(0)
	small.run("backup", "small.zip").exits(0)
	for _, part := range []string{"settings", "game", "problem"} {
		c.call("POST restore/"+part, c.read("small.zip"))
	}
}

// errorFacts brings about every cause. film is the query of one that exists.
func (c caller) errorFacts(film string) {
	unknown := strings.Repeat("0", 64)
	c.call("POST import?name=duel", `{"bot": "rgb"}`)
	for line, body := range map[string]string{
		"POST add?file=a.txt": "?", "POST add?file=a.map&game=lifter": "?", "POST upload?file=duel.hlt": c.read("duel.hlt"),
		"POST recording?file=hall.map": hall, "POST config": `{"unset": ["no_such_key"]}`, "POST revoke": "{}",
		"GET frames" + film + "&from=1000": "", "GET overview?sort=no_such_key": "", "GET submission?name=no_such_name": "",
		"GET answer?name=hall&hash=" + unknown: "", "GET film?hash=" + unknown: "", "GET film?name=duel": "",
		"GET no_such_route": "", "PUT status": "", "POST suggest?name=hall&revision=" + unknown: "R",
		"POST session": strings.Repeat("x", 65<<10), "POST judge?name=pi": "9",
		"POST judge?name=skep": `[{"problemId": 987654, "seed": 0, "solution": ""}]`,
	} {
		c.refuse(line, body)
	}
	c.refuse("GET status", "", "Authorization", "Bearer wrong")
	c.refuse("GET status", "", "Authorization", "Bearer "+c.field(c.run("invite", "--json").stdout, "worker_token"))
	c.refuse("GET status", "", "Host", "elsewhere.example", "Authorization", "")
	c.refuse("POST remove?name=hall", "", "Sec-Fetch-Site", "cross-site")

	conn, err := net.Dial("tcp", strings.TrimPrefix(c.base, "http://"))
	check(c.t, err)
	defer func() { _ = conn.Close() }()
	fmt.Fprintf(conn, "POST /api/v1/revoke HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nTransfer-Encoding: chunked\r\n\r\nno chunk\r\n", pinToken)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	check(c.t, err)
	c.noteError(response.StatusCode, c.readBody(response))

	c.base = c.start("worker", "--nats", testenv.FreeAddress(c.t), "--data", "worker", "--health-listen", "127.0.0.1:0").await(`url=(http://[\d.:]+)\D`)
	c.refuse("GET /healthz", "")
}

func (c caller) playFacts() {
	link := c.start("play", "examples/galaxy/fireflies.txt", "--data", "player").await(`the game is at (\S+)\n`)
	jar, err := cookiejar.New(nil)
	check(c.t, err)
	c.client = &http.Client{Jar: jar}
	c.base = regexp.MustCompile(`^\w+://[^/]+`).FindString(link)
	c.send("GET "+strings.TrimPrefix(link, c.base), "")
	c.call("POST play/click?x=0&y=0&serial="+c.field(c.call("GET play", ""), "serial"), "")
	c.call("POST play/step?by=-1", "")
	c.call("GET play/answer", "")
	c.call("POST play/answer", "")
}

func (s *sandbox) metricFacts(f facts) {
	s.copyFixture()
	farm := s.coordinator()
	s.run("add", "hall.map").exits(0)
	s.run("import", "hall.route").exits(0)
	_, metrics := get(s.t, farm.api+"/metrics", pinToken)
	for _, match := range regexp.MustCompile(`(?m)^# TYPE (evofarm_\w+) (\w+)\n\w+(?:\{(.*)\})? `).FindAllStringSubmatch(metrics, -1) {
		f.add("%s{%s} %s", match[1], regexp.MustCompile(`="[^"]*"`).ReplaceAllString(match[3], ""), match[2])
	}
	for _, sample := range regexp.MustCompile(`(?m)^evofarm_\w+\{(state|outcome)="\w+"\}`).FindAllString(metrics, -1) {
		f.add("%s", sample)
	}
}
