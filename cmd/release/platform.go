package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

type platform struct{ os, arch string }

func (p platform) String() string { return p.os + "/" + p.arch }

func parsePlatforms(list string) (platforms []platform, err error) {
	for name := range strings.SplitSeq(list, ",") {
		if !slices.Contains(strings.Split(allPlatforms, ","), name) {
			return nil, fmt.Errorf("-platforms: %q is unknown; choose from %s", name, allPlatforms)
		}
		system, arch, _ := strings.Cut(name, "/")
		platforms = append(platforms, platform{system, arch})
	}
	return platforms, nil
}

// archive builds the program, and packs it in a folder that is named like the archive.
func (p platform) archive(version string, manual []file) (name string, data []byte, err error) {
	program, err := p.build(version)
	if err != nil {
		return "", nil, err
	}
	notices, err := p.notices()
	if err != nil {
		return "", nil, err
	}
	folder := strings.Join([]string{"evofarm", version, p.os, p.arch}, "_")
	programName := "evofarm"
	ending := ".tar.gz"
	pack := packTarGz
	if p.os == "windows" {
		programName = "evofarm.exe"
		ending = ".zip"
		pack = packZip
	}
	data, err = pack(folder, append([]file{{programName, program, 0o755}, {noticesFile, notices, 0o644}}, manual...))
	return folder + ending, data, err
}

func (p platform) build(version string) ([]byte, error) {
	folder, err := os.MkdirTemp("", "evofarm-release-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	program := filepath.Join(folder, "evofarm")
	if _, err := p.runGo("build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -X "+versionVariable+"="+version, "-o", program, mainPackage); err != nil {
		return nil, err
	}
	return os.ReadFile(program)
}

// runGo targets the oldest processors of the platform, whatever GOAMD64 and GOARM64 are on this machine.
func (p platform) runGo(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "GOOS="+p.os, "GOARCH="+p.arch, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0")
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(output)), nil
}
