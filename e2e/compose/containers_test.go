//go:build linux

package compose

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A container is what "docker inspect" says of one.
type container struct {
	ID, Name     string
	RestartCount int
	Config       struct{ Labels map[string]string }
	State        struct {
		StartedAt string
		Health    struct{ Status string }
	}
	HostConfig struct {
		RestartPolicy struct{ Name string }
		LogConfig     struct{ Config map[string]string }
	}
	NetworkSettings struct {
		Networks map[string]struct{}
		Ports    map[string][]struct{ HostIP, HostPort string }
	}
}

func (c container) service() string { return c.Config.Labels["com.docker.compose.service"] }

// containers returns those of the named services, or of all that keep running.
func (p *project) containers(services ...string) []container {
	p.t.Helper()
	ids := strings.Fields(p.run("docker", "ps", "--all", "--quiet", "--filter", "label=com.docker.compose.project="+p.name))
	all := decode[[]container](p.t, p.run("docker", append([]string{"inspect"}, ids...)...))
	return slices.DeleteFunc(all, func(c container) bool {
		return c.service() == "prepare" || len(services) > 0 && !slices.Contains(services, c.service())
	})
}

// awaitHealth also checks that no container got there by exiting and being restarted.
func (p *project) awaitHealth() {
	p.t.Helper()
	p.eventually("every container to be healthy", func() error {
		for _, c := range p.containers() {
			if c.RestartCount > 0 {
				p.t.Fatalf("%s has exited by itself", c.Name)
			}
			if c.State.Health.Status != "healthy" {
				return fmt.Errorf("%s is %q", c.Name, c.State.Health.Status)
			}
		}
		return nil
	})
}

// starts tells when each container last started.
func (p *project) starts() map[string]string {
	starts := map[string]string{}
	for _, c := range p.containers() {
		starts[c.Name] = c.State.StartedAt
	}
	return starts
}

// checkConfinement looks at users, ports, networks and policies, and for the
// token where it must not be.
func (p *project) checkConfinement(token string) {
	published := map[string][]string{"coordinator": {p.api}, "nats": {p.nats}}
	redisNetworks := p.containers("redis")[0].NetworkSettings.Networks
	for _, c := range p.containers() {
		var addresses []string
		for bindings := range maps.Values(c.NetworkSettings.Ports) {
			for _, binding := range bindings {
				addresses = append(addresses, binding.HostIP+":"+binding.HostPort)
			}
		}
		if want := published[c.service()]; !slices.Equal(addresses, want) {
			p.t.Errorf("%s publishes %v, want %v", c.Name, addresses, want)
		}
		for network := range c.NetworkSettings.Networks {
			if _, shared := redisNetworks[network]; shared && c.service() != "redis" && c.service() != "coordinator" {
				p.t.Errorf("%s shares %s with Redis", c.Name, network)
			}
		}
		if c.HostConfig.RestartPolicy.Name != "unless-stopped" || c.HostConfig.LogConfig.Config["max-size"] == "" {
			p.t.Errorf("%s lacks a restart policy or a bound on its log: %+v", c.Name, c.HostConfig)
		}
		_, processes, _ := strings.Cut(p.run("docker", "top", c.ID, "-ww", "-o", "uid,pid,args"), "\n")
		// The first is the service. A health check is root for a moment, as the engine starts it.
		if strings.Fields(processes)[0] == "0" || strings.Contains(processes, token) {
			p.t.Errorf("%s runs as root, or with the token on a command line:\n%s", c.Name, processes)
		}
	}
	if strings.Contains(p.compose("logs", "--no-color"), token) {
		p.t.Error("the token is in the logs")
	}
}
