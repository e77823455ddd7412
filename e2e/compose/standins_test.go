//go:build linux

package compose

import (
	"archive/tar"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/evofarm/evofarm/internal/testenv"
)

// standInRepository holds the images that take the place of the official ones,
// so that the test needs no registry. They stay on the engine for the next run.
const standInRepository = "evofarm-stand-in"

// standIns are the images' names.
type standIns struct{ golang, base, redis, nats string }

// provideStandIns builds those that the engine lacks, and removes outdated ones.
// The shell is in the module's root.
func provideStandIns(s shell) standIns {
	for _, program := range []string{"busybox", "redis-server", "redis-cli", systemPython} {
		if _, err := exec.LookPath(program); err != nil {
			testenv.Missing(s.t, program)
		}
	}
	ingredients := s.run("go", "version") + s.run("busybox", "--help") + s.run("redis-server", "--version") + s.run(systemPython, "--version") +
		s.run("cat", "go.mod", "go.sum", "e2e/compose/standins_test.go", "e2e/compose/rootfs_test.go")
	edition := fmt.Sprintf("-%.6x", sha256.Sum256([]byte(ingredients)))

	present := map[string]bool{}
	for name := range strings.FieldsSeq(s.run("docker", "images", "--format", "{{.Repository}}:{{.Tag}}", standInRepository)) {
		present[name] = true
		if !strings.HasSuffix(name, edition) {
			_, _ = s.try("docker", "rmi", name) // Another run may be using it.
		}
	}
	provide := func(role string, fill func(rootFS), changes ...string) string {
		name := standInRepository + ":" + role + edition
		if !present[name] {
			importImage(s, name, fill, changes...)
		}
		return name
	}
	return standIns{
		golang: provide("go", addGo, "ENV GOPROXY=off GOMODCACHE=/go/modules GOCACHE=/go/cache"),
		base:   provide("base", addPython),
		redis:  provide("redis", addRedis, "VOLUME /data", "WORKDIR /data"),
		nats:   provide("nats", addNATS),
	}
}

// systemPython is Debian's. The one on the PATH may be a script that starts another.
const systemPython = "/usr/bin/python3"

// addPython adds Python with its standard library, and printenv, which busybox lacks.
func addPython(r rootFS) {
	r.program("printenv", "/bin/printenv")
	r.program(systemPython, systemPython)
	r.add(tar.Header{Typeflag: tar.TypeSymlink, Name: "/usr/local/bin/python3", Linkname: systemPython}, nil)
	library := strings.TrimSpace(r.run(systemPython, "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))"))
	r.tree(library, library, "test")
}

// addRedis gives Redis the user and folder that it has in the official image.
func addRedis(r rootFS) {
	r.program("redis-server", "/usr/local/bin/redis-server")
	r.program("redis-cli", "/usr/local/bin/redis-cli")
	r.text("/etc/passwd", "redis:x:999:999::/home/redis:/bin/sh\n")
	r.folder("/data", 0o755, 999)
}

// addNATS builds the release that go.mod names.
func addNATS(r rootFS) {
	program := filepath.Join(r.t.TempDir(), "nats-server")
	buildAsInDockerfile(r.shell, "-o", program, "github.com/nats-io/nats-server/v2")
	r.program(program, "/usr/local/bin/nats-server")
}

// addGo adds the toolchain, the modules, and their compiled packages. That
// leaves the Dockerfile only evofarm's own to compile.
func addGo(r rootFS) {
	goEnv := func(name string) string { return strings.TrimSpace(r.run("go", "env", name)) }
	r.tree(goEnv("GOROOT"), "/usr/local/go", "api", "doc", "misc", "test", "src/cmd")
	r.text("/etc/ssl/certs/ca-certificates.crt", "")

	// The machine's module cache serves as the proxy, to pick out what this module needs.
	r.run("go", "mod", "download")
	modules := r.t.TempDir()
	r.with("GOMODCACHE="+modules, "GOPROXY=file://"+goEnv("GOMODCACHE")+"/cache/download").run("go", "mod", "download", "-modcacherw")
	r.tree(modules, "/go/modules")

	libraries := r.with("CGO_ENABLED=0").run("go", "list", "-deps", "-f", "{{if not (and .Module .Module.Main)}}{{.ImportPath}}{{end}}", "./cmd/evofarm")
	cache := buildAsInDockerfile(r.shell, strings.Fields(libraries)...)
	// Go touches each entry that it uses unless that is recent, and a touch copies it to a new layer.
	r.stamp = r.stamp.Add(10 * 365 * 24 * time.Hour)
	r.tree(cache, "/go/cache")
}

// buildAsInDockerfile returns its build cache, which holds nothing else. Thanks
// to -trimpath, that is valid in any folder.
func buildAsInDockerfile(s shell, args ...string) (cache string) {
	caches, err := os.UserCacheDir()
	check(s.t, err)
	cache = filepath.Join(caches, "evofarm-ci", "compose-go-build")
	s.with("GOCACHE="+cache, "CGO_ENABLED=0").run("go", append([]string{"build", "-trimpath"}, args...)...)
	return cache
}
