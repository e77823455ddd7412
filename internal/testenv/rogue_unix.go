//go:build unix

package testenv

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const rogueFlag = "-evofarm-rogue"

// Rogue returns a command that starts the test binary as a program that
// misbehaves in the named way. Each of its processes leaves its ID in a folder.
// The package's TestMain must begin with RunIfRogue.
func Rogue(tb testing.TB, way, folder string) []string {
	tb.Helper()
	self, err := os.Executable()
	if err != nil {
		tb.Fatal(err)
	}
	return []string{self, rogueFlag, way, folder}
}

// RunIfRogue returns only if this process was not started by Rogue's command.
// However it misbehaves, it takes little, and ends by itself within a minute.
func RunIfRogue() {
	if len(os.Args) < 4 || os.Args[1] != rogueFlag {
		return
	}
	time.AfterFunc(time.Minute, func() { os.Exit(9) })
	way, folder := os.Args[2], os.Args[3]
	_ = os.WriteFile(filepath.Join(folder, strconv.Itoa(os.Getpid())), nil, 0o600)
	switch way {
	case "crash":
		_ = os.WriteFile(os.Args[4], []byte("5\n"), 0o600)
		panic("out of ideas")
	case "fork":
		fork(folder, "linger", false)
		fork(folder, "linger", runtime.GOOS == "linux")
		os.Exit(1)
	case "breed":
		fork(folder, "linger", false)
		fork(folder, "linger", runtime.GOOS == "linux")
		fmt.Println("bred")
	case "feast":
		// Neither child is over a cap of 100 MB by itself.
		fork(folder, "nibble", false)
		fork(folder, "nibble", false)
	case "nibble", "eat":
		meal := bytes.Repeat([]byte{1}, map[string]int{"nibble": 60 << 20, "eat": 150 << 20}[way])
		time.Sleep(time.Minute)
		runtime.KeepAlive(meal)
	case "flood":
		for range 1100 {
			_, _ = os.Stdout.Write(make([]byte, 64<<10))
		}
	case "babble":
		fmt.Fprint(os.Stderr, strings.Repeat("blah\n", 1<<20), "the last word")
		os.Exit(1)
	}
	select {}
}

// fork starts another rogue that holds our pipes open, and waits until it has left its ID.
func fork(folder, way string, leaveGroup bool) {
	child := exec.Command(os.Args[0], rogueFlag, way, folder)
	child.Stdout = os.Stdout
	child.Stderr = os.Stderr
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: leaveGroup}
	if err := child.Start(); err != nil {
		panic(err)
	}
	for ; ; time.Sleep(5 * time.Millisecond) {
		if _, err := os.Stat(filepath.Join(folder, strconv.Itoa(child.Process.Pid))); err == nil {
			return
		}
	}
}

// ExpectRoguesGone fails the test unless all that left their IDs in a folder end soon.
func ExpectRoguesGone(tb testing.TB, folder string) {
	tb.Helper()
	entries, err := os.ReadDir(folder)
	if len(entries) == 0 {
		tb.Fatalf("no rogue has run: %v", err)
	}
	deadline := time.Now().Add(20 * time.Second)
	for _, entry := range entries {
		for pid, _ := strconv.Atoi(entry.Name()); isAlive(pid); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				tb.Fatalf("the process %d is still there", pid)
			}
		}
	}
}

// isAlive takes a zombie for dead, as a container may have nobody to reap it.
func isAlive(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) == nil && !bytes.Contains(stat, []byte(") Z "))
}
